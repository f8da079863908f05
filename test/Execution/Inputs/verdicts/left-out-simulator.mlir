func.func @main() {
  vector.print str "one\ntwo\n"
  return
}
// OUT: never compared
// SIMULATOR-ONLY: to be left out
