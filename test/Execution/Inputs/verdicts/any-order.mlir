func.func @main() {
  vector.print str "one\ntwo\n"
  return
}
// OUT-ANY: two
// OUT-ANY: one
