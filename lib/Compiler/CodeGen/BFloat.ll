; CPU code rounds to bf16 by calling these, which libgcc has only from GCC 13.

define weak hidden bfloat @__truncsfbf2(float %value) nounwind {
  %bits = bitcast float %value to i32
  %kept = lshr i32 %bits, 16
  %odd = and i32 %kept, 1
  %half = add i32 %odd, u0x7FFF
  %raised = add i32 %bits, %half
  %rounded = lshr i32 %raised, 16
  %quiet = or i32 %kept, u0x40
  %is_nan = fcmp uno float %value, %value
  %chosen = select i1 %is_nan, i32 %quiet, i32 %rounded
  %narrow = trunc i32 %chosen to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

; Rounding to an odd float first keeps the second rounding right.
define weak hidden bfloat @__truncdfbf2(double %value) nounwind {
  %near = fptrunc double %value to float
  %back = fpext float %near to double
  %size = call double @llvm.fabs.f64(double %value)
  %near_size = call double @llvm.fabs.f64(double %back)
  %overshot = fcmp ogt double %near_size, %size
  %inexact = fcmp one double %back, %value
  %bits = bitcast float %near to i32
  %step = zext i1 %overshot to i32
  %toward_zero = sub i32 %bits, %step
  %sticky = zext i1 %inexact to i32
  %odd_bits = or i32 %toward_zero, %sticky
  %odd = bitcast i32 %odd_bits to float
  %result = call bfloat @__truncsfbf2(float %odd)
  ret bfloat %result
}
