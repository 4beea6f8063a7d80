"""Compiles the kernels, and puts the workflow in the wheel."""

import os
import runpy
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

KERNELS = Path("src/liplearn/kernels")
WORKFLOW_FOLDERS = ["workflow", "config", "profiles", "reports/source"]
WORKFLOW_FILES = [Path("Snakefile"), *Path("reports").glob("*.csv")]
FLAGS = [
    "-O3",
    "-g0",
    "-fno-wrapv",  # Python asks for wrapping integers, which hinder vectorising
    "-ffp-contract=off",  # so that the instruction set chosen at run time changes no result
    "-fno-math-errno",  # these two let sqrt and comparisons vectorise, and change no value
    "-fno-trapping-math",
    "--param=max-completely-peel-times=15",  # or GCC unrolls 16 lanes before it can vectorise them
    "--param=unroll-jam-max-unroll=1",  # or it keeps the sums over the axes in memory
]


class BuildWithWorkflow(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        bundle = Path(self.build_lib, "liplearn", "bundle")
        shutil.rmtree(bundle, ignore_errors=True)
        for folder in WORKFLOW_FOLDERS:
            shutil.copytree(folder, bundle / folder)
        for file in WORKFLOW_FILES:
            shutil.copy(file, bundle / file)


source_hash = runpy.run_path(str(KERNELS / "sources.py"))["source_hash"]()
extensions = [
    Extension(
        f"liplearn.kernels.{source.stem}",
        [str(source)],
        define_macros=[("LIPLEARN_SOURCE_HASH", f'"{source_hash}"')],
        extra_compile_args=FLAGS,
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]
directives = {"boundscheck": False, "wraparound": False, "cdivision": True, "auto_pickle": False}

setup(
    # Forced, because a build that trusts time stamps can keep a stale binary.
    ext_modules=cythonize(
        extensions, build_dir="build/cython", compiler_directives=directives, force=True
    ),
    cmdclass={"build_py": BuildWithWorkflow},
    options={"build_ext": {"force": True, "parallel": os.cpu_count()}},
)
