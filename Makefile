# Everyday commands. Each installs the Debian packages that it needs, unless
# MLIR_DIR names an MLIR 22 build of your own.

LLVM_BIN ?= $(if $(MLIR_DIR),$(MLIR_DIR)/../../../bin,/usr/lib/llvm-22/bin)
LIT ?= $(LLVM_BIN)/lit
INSTALL_PACKAGES := $(if $(MLIR_DIR),true,utils/install-packages)
PRESET := $(if $(MLIR_DIR),own-mlir,default)
VENV := build/venv
PYTHON := PYTHONPATH="$(CURDIR)/build/python" $(VENV)/bin/python
SOURCES = $(shell git ls-files --cached --others --exclude-standard \
                  '*.c' '*.cpp' '*.cu' '*.h' '*.hip')

.PHONY: all configure demo python wheel test test-python gpu-check bench \
        bench-python sanitize package reference lint format clean

all: configure
	cmake --build build

configure:
	@$(INSTALL_PACKAGES) build
	@test -e build/build.ninja || cmake --preset $(PRESET)

demo: configure
	cmake --build build --target kl-compile kl-opt kl-run
	@PATH="$(CURDIR)/build/bin:$(LLVM_BIN):$$PATH" examples/demo.sh

$(VENV)/installed: python/requirements.txt utils/lint-requirements.txt | configure
	@$(INSTALL_PACKAGES) python
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet $(addprefix --requirement ,$^)
	cmake -B build -DKL_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/bin/python"
	touch $@

python: $(VENV)/installed
	cmake --build build --target kl_python

# In the same build tree, so that nothing compiles twice. That changes the tree's
# settings, such as what it installs and where, so they are put back.
wheel: python
	rm -rf build/dist
	cp build/CMakeCache.txt build/CMakeCache.own
	trap 'mv build/CMakeCache.own build/CMakeCache.txt && cmake -B build' EXIT; \
	$(VENV)/bin/pip wheel --no-build-isolation --no-deps --wheel-dir build/dist \
	  --config-settings build-dir=build .

test-python: wheel
	KL_WHEELS="$(CURDIR)/build/dist" $(PYTHON) -m pytest -q -rs

test: all test-python
	@$(INSTALL_PACKAGES) test
	$(LIT) --succinct --verbose --no-progress-bar --show-unsupported build/test
	ctest --test-dir build --output-on-failure

sanitize: $(VENV)/installed
	@$(INSTALL_PACKAGES) test sanitize
	utils/test-sanitized sanitize $(LIT)
	utils/test-sanitized sanitize-threads $(LIT)

gpu-check: all python
	$(PYTHON) utils/gpu_check/pack_python.py --build build --output build/gpu-python.tar.xz
	python3 utils/gpu_check/pack.py --bin build/bin --output build/gpu-check.tar.gz
	@if [ -e /dev/nvidiactl ]; then \
	  tar -xf build/gpu-check.tar.gz -C build && build/gpu-check/run && \
	  tar -xf build/gpu-python.tar.xz -C build && build/gpu-python/run test; \
	else \
	  echo "No NVIDIA GPU here. On a machine with one and the CUDA toolkit, run:"; \
	  echo "  tar -xf gpu-check.tar.gz && gpu-check/run"; \
	  echo "  tar -xf gpu-python.tar.xz && gpu-python/run test bench"; \
	fi

bench-python: python
	$(PYTHON) benchmarks/python/call_cost.py
	$(PYTHON) benchmarks/python/compile_latency.py
	@if [ -e /dev/nvidiactl ]; then \
	  $(PYTHON) utils/gpu_check/pack_python.py --build build --output build/gpu-python.tar.xz && \
	  tar -xf build/gpu-python.tar.xz -C build && build/gpu-python/run bench; \
	fi

bench: all bench-python
	@$(INSTALL_PACKAGES) test bench
	python3 benchmarks/compile_time.py --bin build/bin --llvm $(LLVM_BIN)
	python3 benchmarks/recompile.py --bin build/bin --llvm $(LLVM_BIN)
	python3 benchmarks/constants.py --bin build/bin
	python3 benchmarks/simulator.py --bin build/bin --llvm $(LLVM_BIN)
	@if command -v nvcc >/dev/null; then \
	  python3 benchmarks/device_code.py --bin build/bin && \
	  python3 benchmarks/pack_gpu.py --bin build/bin --output build/gpu-bench.tar.gz; \
	fi
	@if [ -e /dev/nvidiactl ]; then \
	  tar -xf build/gpu-bench.tar.gz -C build && build/gpu-bench/run; \
	fi

package: all
	@$(INSTALL_PACKAGES) package
	cd build && cpack

reference: configure
	utils/write-reference $(LLVM_BIN) docs/reference

lint: all python
	@$(INSTALL_PACKAGES) lint
	@clang-format-22 --dry-run --Werror $(SOURCES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	@python3 utils/tidy.py build $(filter-out %.h,$(SOURCES))

format: $(VENV)/installed
	@$(INSTALL_PACKAGES) lint
	@clang-format-22 -i $(SOURCES)
	$(VENV)/bin/ruff format

clean:
	rm -rf build
