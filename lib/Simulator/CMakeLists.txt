add_library(KLSimulatorRuntime STATIC
  Runtime/AMDEmulations.cpp
  Runtime/Device.cpp
  Runtime/Emulations.cpp
  Runtime/EntryPoints.cpp
  Runtime/Launch.cpp
  Runtime/Printf.cpp
  Runtime/PTXEmulations.cpp
  Runtime/Scheduler.cpp
  Runtime/Workers.cpp)
target_link_libraries(KLSimulatorRuntime
  PUBLIC KLTarget PRIVATE Boost::context Threads::Threads)

kl_add_mlir_library(KLSimulatorRetarget
  Retarget/DeviceCalls.cpp
  Retarget/KernelInfo.cpp
  Retarget/Math.cpp
  Retarget/Retarget.cpp
  Retarget/Scheduling.cpp
  Retarget/SharedMemory.cpp
  LINK KLSimulatorRuntime)
