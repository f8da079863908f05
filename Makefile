# Everyday commands. Each installs the Debian packages that it needs, unless
# MLIR_DIR names an MLIR 22 build of your own.

LLVM_BIN ?= $(if $(MLIR_DIR),$(MLIR_DIR)/../../../bin,/usr/lib/llvm-22/bin)
LIT ?= $(LLVM_BIN)/lit
INSTALL_PACKAGES := $(if $(MLIR_DIR),true,utils/install-packages)
PRESET := $(if $(MLIR_DIR),own-mlir,default)
VENV := build/venv
SOURCES = $(shell git ls-files --cached --others --exclude-standard \
                  '*.c' '*.cpp' '*.cu' '*.h' '*.hip')

.PHONY: all configure demo test gpu-check bench lint format clean

all: configure
	cmake --build build

configure:
	@$(INSTALL_PACKAGES) build
	@test -e build/build.ninja || cmake --preset $(PRESET)

demo: configure
	cmake --build build --target kl-compile kl-opt kl-run
	@PATH="$(CURDIR)/build/bin:$(LLVM_BIN):$$PATH" examples/demo.sh

test: all
	@$(INSTALL_PACKAGES) test
	$(LIT) --succinct --verbose --no-progress-bar --show-unsupported build/test
	ctest --test-dir build --output-on-failure

gpu-check: all
	python3 utils/gpu_check/pack.py --bin build/bin --output build/gpu-check.tar.gz
	@if [ -e /dev/nvidiactl ]; then \
	  tar -xf build/gpu-check.tar.gz -C build && build/gpu-check/run; \
	else \
	  echo "No NVIDIA GPU here. On a machine with one and the CUDA toolkit, run:"; \
	  echo "  tar -xf gpu-check.tar.gz && gpu-check/run"; \
	fi

bench: all
	@$(INSTALL_PACKAGES) test bench
	python3 benchmarks/compile_time.py --bin build/bin --llvm $(LLVM_BIN)
	python3 benchmarks/simulator.py --bin build/bin --llvm $(LLVM_BIN)

$(VENV)/installed: utils/lint-requirements.txt
	@$(INSTALL_PACKAGES) lint
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

lint: all $(VENV)/installed
	@clang-format-22 --dry-run --Werror $(SOURCES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	@python3 utils/tidy.py build $(filter-out %.h,$(SOURCES))

format: $(VENV)/installed
	@clang-format-22 -i $(SOURCES)
	$(VENV)/bin/ruff format

clean:
	rm -rf build
