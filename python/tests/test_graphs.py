"""`kl.graph`, among failures and other threads."""

from concurrent.futures import ThreadPoolExecutor

import kernellaunch as kl
import numpy as np
import pytest

COUNT = """
gpu.module @kernels {
  gpu.func @count(%total: memref<1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %total[%c0] : (i32, memref<1xi32>) -> i32
    gpu.return
  }
}
func.func @step(%total: memref<1xi32>, %threads: index) {
  kl.graph {
    %config = kl.configure grid(1) block(%threads)
    kl.launch @kernels::@count<<<%config>>>(%total) : (memref<1xi32>) -> ()
  }
  kl.synchronize
  return
}"""


def test_a_failure_in_the_body_ends_the_capture(arrays):
    m, total = kl.compile(COUNT), arrays.put(np.int32([0]))
    m.step(total, 1)
    for _ in range(2):
        with pytest.raises(kl.LaunchError, match="'count'"):
            m.step(total, 5000)
    m.step(total, 2)
    assert arrays.get(total).tolist() == [3]


def test_a_wait_keeps_clear_of_another_threads_capture(arrays):
    m = kl.compile(COUNT)
    totals = [arrays.put(np.int32([0])) for _ in range(4)]

    def work(total):
        for threads in range(1, 101):
            m.step(total, threads)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, totals))
    assert [arrays.get(total)[0] for total in totals] == [5050] * 4
