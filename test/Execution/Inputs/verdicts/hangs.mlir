func.func private @pause() -> i32

func.func @main() {
  %interrupted = call @pause() : () -> i32
  return
}
// OUT: never compared
