# A thin front for CMake. `make` leaves build/gcstats.

BUILD ?= build
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)

.PHONY: all demo test stress lint format fuzz bench install package clean

# $(call build,FLAGS)
build = cmake -S . -B '$(BUILD)' --log-level=WARNING $(1) $(CMAKE_FLAGS) >/dev/null && \
	MAKEFLAGS=--no-print-directory cmake --build '$(BUILD)' --parallel $(JOBS)

all:
	@$(call build)

demo:
	@scripts/install-packages build
	@$(call build)
	@scripts/demo '$(BUILD)'

test:
	@scripts/install-packages build test
	@$(call build,-DGCSTATS_TESTS=ON)
	@scripts/test '$(BUILD)' $(TESTS)

stress:
	@scripts/install-packages build test
	@$(call build,-DGCSTATS_TESTS=ON)
	@scripts/test '$(BUILD)' 'stress/*'

lint:
	@$(call build,-DGCSTATS_TESTS=ON)
	@scripts/lint '$(BUILD)'

format:
	@scripts/list-files '*.c' '*.h' '*.re' '*.cpp' | xargs -0 clang-format -i

fuzz:
	@scripts/fuzz $(TARGETS)

bench:
	@scripts/install-packages build test
	@$(call build,-DGCSTATS_TESTS=ON)
	@bench/run '$(BUILD)' $(BENCHES)

install: all
	@cmake --install '$(BUILD)' --prefix '$(PREFIX)'

package:
	@scripts/install-packages build package
	@$(call build)
	@cd '$(BUILD)' && cpack

clean:
	rm -rf build build-*
