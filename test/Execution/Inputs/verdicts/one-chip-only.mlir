func.func @main() {
  vector.print str "one\ntwo\n"
  return
}
// OUT: never compared
// GPUS: sm_90a
