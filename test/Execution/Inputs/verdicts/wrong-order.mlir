func.func @main() {
  vector.print str "one\ntwo\n"
  return
}
// OUT: two
// OUT: one
