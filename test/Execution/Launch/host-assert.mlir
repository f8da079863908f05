// A failed assertion ends the program with its message; one that holds does nothing.

func.func @require(%holds: i1) {
  cf.assert %holds, "rows must be even"
  vector.print str "held\n"
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  call @require(%true) : (i1) -> ()
  call @require(%false) : (i1) -> ()
  return
}
// OUT: held
// FAILS: rows must be even
