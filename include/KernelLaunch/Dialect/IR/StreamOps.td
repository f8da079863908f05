#ifndef KL_STREAM_OPS_TD
#define KL_STREAM_OPS_TD

include "KernelLaunch/Dialect/IR/KLBase.td"

def KL_Pointer : Type<CPred<"::mlir::kl::isGenericPointer($_self)">, "!llvm.ptr">,
    BuildableType<"::mlir::LLVM::LLVMPointerType::get($_builder.getContext())">;

def KL_SetDeviceOp : KL_QueueOp<"set_device"> {
  let summary = "Choose the device for this host thread's later ops";
  let description = [{
    ```mlir
    kl.set_device %number
    ```
  }];
  let arguments = (ins I32:$device);
  let assemblyFormat = "$device attr-dict";
}

def KL_DefaultStreamOp : KL_HostOp<"default_stream", [Pure]> {
  let summary = "Name the stream that ops use when given none";
  let description = [{
    ```mlir
    %s = kl.default_stream
    kl.synchronize stream(%s)
    ```
  }];
  let results = (outs KL_Stream:$stream);
  let assemblyFormat = "attr-dict";
}

def KL_StreamCreateOp : KL_QueueOp<"stream_create"> {
  let summary = "Make a stream";
  let description = [{
    As with `cudaStreamCreate`, its work is ordered with that of the default
    stream, and not with other streams.

    ```mlir
    %s = kl.stream_create
    ```
  }];
  let results = (outs KL_Stream:$stream);
  let assemblyFormat = "attr-dict";
}

def KL_StreamFromPoolOp : KL_QueueOp<"stream_from_pool"> {
  let summary = "Take a stream that needs no release";
  let description = [{
    The object keeps eight streams for each device, like those of
    `kl.stream_create`, and hands them out in turn. Work on two of them may overlap,
    but two results may also be one stream.

    ```mlir
    %s = kl.stream_from_pool
    ```
  }];
  let results = (outs KL_Stream:$stream);
  let assemblyFormat = "attr-dict";
}

def KL_StreamDestroyOp : KL_QueueOp<"stream_destroy"> {
  let summary = "Release a stream once its work is done, without waiting";
  let description = [{
    ```mlir
    kl.stream_destroy %s
    ```
  }];
  let arguments = (ins KL_Stream:$stream);
  let assemblyFormat = "$stream attr-dict";
}

def KL_StreamFromPtrOp : KL_HostOp<"stream_from_ptr", [Pure]> {
  let summary = "Use a `cudaStream_t` or `hipStream_t` held as a pointer";
  let description = [{
    ```mlir
    %s = kl.stream_from_ptr %handle
    ```
  }];
  let arguments = (ins KL_Pointer:$pointer);
  let results = (outs KL_Stream:$stream);
  let assemblyFormat = "$pointer attr-dict";
}

def KL_StreamToPtrOp : KL_HostOp<"stream_to_ptr", [Pure]> {
  let summary = "Get a stream's handle, to pass to a library";
  let description = [{
    ```mlir
    %handle = kl.stream_to_ptr %s
    ```
  }];
  let arguments = (ins KL_Stream:$stream);
  let results = (outs KL_Pointer:$pointer);
  let assemblyFormat = "$stream attr-dict";
}

def KL_EventCreateOp : KL_QueueOp<"event_create"> {
  let summary = "Make an event, for ordering streams";
  let description = [{
    The event does not record times.

    ```mlir
    %e = kl.event_create
    ```
  }];
  let results = (outs KL_Event:$event);
  let assemblyFormat = "attr-dict";
}

class KL_EventOnStreamOp<string mnemonic> : KL_QueueOp<mnemonic> {
  let arguments = (ins KL_Event:$event, KL_OptionalStream:$stream);
  let assemblyFormat = "$event (`stream` `(` $stream^ `)`)? attr-dict";
}

def KL_EventRecordOp : KL_EventOnStreamOp<"event_record"> {
  let summary = "Mark the work enqueued on a stream so far";
  let description = [{
    ```mlir
    kl.event_record %e stream(%producer)
    ```
  }];
}

def KL_EventWaitOp : KL_EventOnStreamOp<"event_wait"> {
  let summary = "Hold a stream's later work until the marked work is done";
  let description = [{
    The host does not wait.

    ```mlir
    kl.event_wait %e stream(%consumer)
    ```
  }];
}

def KL_EventDestroyOp : KL_QueueOp<"event_destroy"> {
  let summary = "Release an event; waits already enqueued still hold";
  let description = [{
    ```mlir
    kl.event_destroy %e
    ```
  }];
  let arguments = (ins KL_Event:$event);
  let assemblyFormat = "$event attr-dict";
}

#endif
