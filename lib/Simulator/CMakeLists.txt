add_library(KLSimulatorRuntime STATIC
  Runtime/AccessChecks.cpp
  Runtime/AMDEmulations.cpp
  Runtime/AsyncCopies.cpp
  Runtime/DeviceCalls.cpp
  Runtime/Emulations.cpp
  Runtime/EntryPoints.cpp
  Runtime/GraphCalls.cpp
  Runtime/Heap.cpp
  Runtime/HostChecks.cpp
  Runtime/Launch.cpp
  Runtime/LaunchCalls.cpp
  Runtime/MemoryCalls.cpp
  Runtime/MemoryChecks.cpp
  Runtime/Printf.cpp
  Runtime/PTXEmulations.cpp
  Runtime/Registry.cpp
  Runtime/Report.cpp
  Runtime/Scheduler.cpp
  Runtime/StreamCalls.cpp
  Runtime/Supervisor.cpp
  Runtime/SyncChecks.cpp
  Runtime/Timeline.cpp
  Runtime/Workers.cpp)
target_link_libraries(KLSimulatorRuntime
  PUBLIC KLTarget PRIVATE Boost::context Threads::Threads)
target_compile_options(KLSimulatorRuntime PRIVATE ${KL_SANITIZED_SIMULATOR_OPTIONS})

# What programs link against in place of libcudart or libamdhip64.
add_library(KLSimulator SHARED Runtime/Exports.cpp)
target_link_libraries(KLSimulator PRIVATE KLSimulatorRuntime)
target_link_options(KLSimulator PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)

kl_add_mlir_library(KLSimulatorRetarget
  Retarget/Accesses.cpp
  Retarget/AsyncCopies.cpp
  Retarget/BufferAccesses.cpp
  Retarget/DeviceCalls.cpp
  Retarget/DeviceChecks.cpp
  Retarget/HostChecks.cpp
  Retarget/Image.cpp
  Retarget/KernelInfo.cpp
  Retarget/Math.cpp
  Retarget/Retarget.cpp
  Retarget/Scheduling.cpp
  Retarget/SharedMemory.cpp
  Retarget/Sites.cpp
  LINK KLSimulatorRuntime)
