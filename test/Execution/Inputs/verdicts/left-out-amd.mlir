func.func @main() {
  vector.print str "one\ntwo\n"
  return
}
// OUT: never compared
// CHIPS: gfx942
