func.func @main() {
  vector.print str "one\ntwo\n"
  %false = arith.constant false
  cf.assert %false, "on purpose"
  return
}
// OUT: one
// OUT: two
// FAILS: on purpose
