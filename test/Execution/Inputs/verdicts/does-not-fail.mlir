func.func @main() {
  vector.print str "one\ntwo\n"
  return
}
// OUT: one
// OUT: two
// FAILS: on purpose
