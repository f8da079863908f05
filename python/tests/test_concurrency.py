"""Threads and `fork`."""

import os
import platform
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import kernellaunch as kl
import numpy as np
import pytest
from support import AXPY, OnHost, run_python


def doubles(m, arrays):
    x = arrays.put(np.arange(256, dtype=np.float32))
    m.axpy[4, 64](1, x, x, x)
    return arrays.get(x).tolist() == list(range(0, 512, 2))


def test_threads_share_a_module(arrays):
    m = kl.compile(AXPY, "sm_80")
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: doubles(m, arrays), range(400)))


def test_threads_compile(arrays):
    module = kl.Module.parse(AXPY)

    def work(index):
        assert kl.compile(AXPY, "gfx942").axpy.registers > 0
        return doubles(kl.compile(module.run("cse"), checks=index % 2 == 0), arrays)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(12)))


def test_one_threads_fault_is_not_anothers(axpy):
    shared = np.ones(64, np.float32)

    def faults(index):
        out = np.zeros(64 + index % 2, np.float32)
        try:
            axpy.axpy[2, 64](1, shared, shared, out)
        except kl.SimulatorError:
            return True
        assert (out == 2).all()
        return False

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(faults, range(200))) == [False, True] * 100


def test_compiling_releases_the_gil(tmp_path):
    # The compiler blocks on a pipe that only another Python thread can close.
    pipe = tmp_path / "library.bc"
    os.mkfifo(pipe)
    output = run_python(f"""if True:
        import threading, time, kernellaunch as kl
        def close_pipe():
            with open({str(pipe)!r}, "w") as writer:
                time.sleep(0.05)
                writer.write("not bitcode")
        threading.Thread(target=close_pipe, daemon=True).start()
        try:
            kl.compile({AXPY!r}, device="sim", cache=False, link_bitcode=[{str(pipe)!r}])
        except kl.CompileError as error:
            print(error)
    """)
    assert "library.bc" in output


def succeeds_in_child(work):
    child = os.fork()
    if child == 0:
        status = 1
        try:
            signal.alarm(120)
            status = int(not work())
        finally:
            os._exit(status)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("checks", [True, False])
def test_fork_while_other_threads_work(checks):
    m = kl.compile(AXPY, device="sim", checks=checks)
    module = kl.Module.parse(AXPY)

    def everything():
        fresh = kl.compile(module.run("cse"), "gfx942", device="sim", checks=checks)
        return fresh.axpy.registers and doubles(fresh, OnHost) and doubles(m, OnHost)

    done = threading.Event()

    def repeat(work):
        while not done.is_set():
            assert work()

    with ThreadPoolExecutor(2) as pool:
        busy = [
            pool.submit(repeat, w) for w in (everything, lambda: doubles(m, OnHost))
        ]
        try:
            assert all(succeeds_in_child(everything) for _ in range(6))
        finally:
            done.set()
        for future in busy:
            future.result()


def test_a_trap_while_another_thread_compiles():
    output = run_python(f"""if True:
        import threading, kernellaunch as kl
        m = kl.compile('''func.func @divide(%a: i32, %b: i32) -> i32 {{
          %c = arith.divsi %a, %b : i32
          return %c : i32
        }}''', device="sim")
        def compile_many():
            for _ in range(10):
                kl.compile({AXPY!r}, cache=False)
        compiler = threading.Thread(target=compile_many)
        compiler.start()
        outcomes = set()
        while compiler.is_alive():
            try:
                outcomes.add(m.divide(1, 0))
            except kl.LaunchError:
                outcomes.add("raised")
        print(*outcomes)""")
    # AArch64 divides by zero without a trap.
    assert output.strip() == ("raised" if platform.machine() == "x86_64" else "0")
