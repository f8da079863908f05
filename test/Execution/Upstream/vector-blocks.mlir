// Contractions into a wider type, and a scatter of two dims.

#dot = {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]}

gpu.module @kernels {
  gpu.func @blocks(%reals: memref<2xf32>, %words: memref<2xi32>, %cells: memref<6xi32>,
                   %half: f16, %byte: i8) kernel attributes {kl.export} {
    %c0 = arith.constant 0 : index
    // 2047 * 2047 is beyond f16, and -100 * 100 beyond i8.
    %a = arith.constant dense<[[2047.0, 1.0], [-3.0, 0.5]]> : vector<2x2xf16>
    %x = vector.broadcast %half : f16 to vector<2xf16>
    %start = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
    %sums = vector.contract #dot %a, %x, %start : vector<2x2xf16>, vector<2xf16> into vector<2xf32>
    vector.store %sums, %reals[%c0] : memref<2xf32>, vector<2xf32>

    %b = arith.constant dense<[[100, 1], [-3, 50]]> : vector<2x2xi8>
    %y = vector.broadcast %byte : i8 to vector<2xi8>
    %first = arith.constant dense<[1, 2]> : vector<2xi32>
    %totals = vector.contract #dot %b, %y, %first : vector<2x2xi8>, vector<2xi8> into vector<2xi32>
    vector.store %totals, %words[%c0] : memref<2xi32>, vector<2xi32>

    %places = arith.constant dense<[[5, 0], [3, 2]]> : vector<2x2xi32>
    %mask = arith.constant dense<[[true, true], [false, true]]> : vector<2x2xi1>
    %values = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
    vector.scatter %cells[%c0][%places], %mask, %values
        : memref<6xi32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi32>
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %half = arith.constant 2047.0 : f16
  %byte = arith.constant -100 : i8
  %nines = arith.constant dense<9> : vector<6xi32>
  %reals = kl.alloc() managed : memref<2xf32>
  %words = kl.alloc() managed : memref<2xi32>
  %cells = kl.alloc() managed : memref<6xi32>
  vector.store %nines, %cells[%c0] : memref<6xi32>, vector<6xi32>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@blocks<<<%config>>>(%reals, %words, %cells, %half, %byte)
      : (memref<2xf32>, memref<2xi32>, memref<6xi32>, f16, i8) -> ()
  kl.synchronize
  %sums = vector.load %reals[%c0] : memref<2xf32>, vector<2xf32>
  %two = arith.constant dense<2.0> : vector<2xf32>
  %doubled = arith.mulf %sums, %two : vector<2xf32>
  %whole = arith.fptosi %doubled : vector<2xf32> to vector<2xi32>
  vector.print %whole : vector<2xi32>
  %totals = vector.load %words[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %totals : vector<2xi32>
  %scattered = vector.load %cells[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %scattered : vector<6xi32>
  return
}
// OUT: ( 8384514, -10231 )
// OUT: ( -10099, -4698 )
// OUT: ( 2, 9, 4, 9, 9, 1 )
