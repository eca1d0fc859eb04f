"""A process has one JVM for life, so most of these run in a process of their own."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest
from pymulan_interop import _jvm

import pymulan as pm


def run(program, quiet=True, **environment):
    """What a program prints. It must end by itself, and if `quiet` write no errors."""
    done = subprocess.run(
        [sys.executable, "-c", dedent(program)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert not (quiet and done.stderr)
    return done.stdout.split()


@pytest.fixture
def before_the_start(monkeypatch):
    monkeypatch.setattr(_jvm, "_process", _jvm._Process())
    if jpype := sys.modules.get("jpype"):
        monkeypatch.setattr(jpype, "isJVMStarted", lambda: False)


def test_importing_pymulan_imports_neither_the_bridge_nor_java():
    program = "import sys, pymulan; print(*{'pymulan_interop', 'jpype', 'weka'} & set(sys.modules))"
    assert run(program) == []


def test_the_public_names_are_the_bridges():
    import pymulan_interop

    names = set(pymulan_interop.__all__) & set(pm.__all__)
    assert names == {
        "WekaClassifier",
        "WekaRegressor",
        "WekaError",
        "from_weka",
        "to_weka",
        "start_jvm",
    }
    for name in names:
        assert getattr(pm, name) is getattr(pymulan_interop, name)


@pytest.mark.java
def test_linear_algebra_still_has_its_stack_once_java_runs():
    program = """
        import numpy as np, pymulan, scipy.linalg
        pymulan.start_jvm()
        matrix = np.random.default_rng(0).random((600, 600))
        for solve in (np.linalg.solve, scipy.linalg.solve):
            print(round(solve(matrix, matrix).trace()))
    """
    assert run(program, OPENBLAS_NUM_THREADS="2", OMP_NUM_THREADS="2") == ["600", "600"]


@pytest.mark.java
def test_python_exits_cleanly_just_after_its_memory_has_grown():
    program = "import numpy, pymulan; pymulan.start_jvm(); big = numpy.ones(10**7); print(big[0])"
    assert run(program) == ["1.0"]


@pytest.mark.java
def test_started_on_a_thread_it_is_quiet_shared_and_lets_python_exit(tmp_path):
    program = """
        import logging, os, signal, threading, time
        from pymulan_interop._jvm import java_class
        from pymulan_interop._schemes import make_scheme

        signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
        threads = [threading.Thread(target=make_scheme, args=("J48", "")) for _ in range(2)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        print(java_class("java.lang.Runtime").getRuntime().maxMemory() <= 96 << 20)
        print(len(logging.root.handlers))
        java_class("java.util.concurrent.Executors").newFixedThreadPool(1).prestartAllCoreThreads()

        import weka.core.jvm
        weka.core.jvm.start()
        try:
            signal.raise_signal(signal.SIGINT)
            time.sleep(60)
        except KeyboardInterrupt:
            print("interrupted")
    """
    printed = run(program, PYMULAN_JAVA_HEAP="96m", WEKA_HOME=str(tmp_path))
    assert printed == ["True", "0", "interrupted"]


@pytest.mark.java
def test_a_jvm_that_the_user_started_is_used():
    program = """
        import logging, weka.core.jvm
        weka.core.jvm.start(logging_level=logging.ERROR)
        import pymulan as pm
        from pymulan_interop._schemes import make_scheme
        print(make_scheme("J48", "-M 7").getMinNumObj())
        try:
            pm.start_jvm(max_heap="1g")
        except ValueError as error:
            print("already running" in str(error))
    """
    assert run(program, quiet=False) == ["7", "True"]


@pytest.mark.java
def test_worker_processes_start_their_own_with_the_same_settings(tmp_path):
    program = f"""
        import joblib, pymulan as pm
        from pymulan_interop._jvm import java_class
        for _ in range(2):
            pm.start_jvm(max_heap="80m", class_path=[{str(tmp_path)!r}])

        def settings():
            path = java_class("java.lang.System").getProperty("java.class.path")
            heap = java_class("java.lang.Runtime").getRuntime().maxMemory()
            return {str(tmp_path)!r} in path and heap <= 80 << 20

        print(settings(), *joblib.Parallel(2, backend="loky")([joblib.delayed(settings)()] * 2))
    """
    assert run(program) == ["True"] * 3


@pytest.mark.java
def test_a_full_heap_is_an_error_from_which_java_recovers():
    program = """
        import numpy as np, pymulan as pm
        for rows, columns, classes in [(50_000, 100, 2), (1500, 1000, 740), (4, 1, 2)]:
            X, y = np.ones((rows, columns)), np.arange(rows) % classes
            try:
                pm.WekaClassifier("NaiveBayes").fit(X, y)
                print("fitted")
            except pm.WekaError as error:
                print("PYMULAN_JAVA_HEAP" in str(error))
    """
    assert run(program, quiet=False, PYMULAN_JAVA_HEAP="40m") == ["True", "True", "fitted"]


@pytest.mark.java
def test_a_forest_that_fills_the_heap_is_an_error_whatever_its_slots():
    program = """
        import numpy as np, pymulan as pm
        X, y = np.random.default_rng(0).random((400, 1)), np.arange(400)
        try:
            pm.WekaClassifier("RandomForest", "-num-slots 2").fit(X, y)
        except pm.WekaError as error:
            print("PYMULAN_JAVA_HEAP" in str(error))
    """
    assert run(program, quiet=False, PYMULAN_JAVA_HEAP="32m") == ["True"]


def test_without_the_extra(before_the_start, monkeypatch):
    monkeypatch.setitem(sys.modules, "weka.core", None)
    with pytest.raises(ImportError, match=r"pip install 'pymulan\[java\]'"):
        pm.WekaClassifier().fit([[0], [1]], [0, 1])


@pytest.mark.java
def test_without_java(request, monkeypatch):
    import jpype

    def find_nothing(*_, **__):
        raise jpype.JVMNotFoundException("No JVM shared library file (libjvm.so) found.")

    request.getfixturevalue("before_the_start")
    monkeypatch.setattr(jpype, "startJVM", find_nothing)
    with pytest.raises(OSError, match=r"need a Java runtime.*JAVA_HOME"):
        pm.WekaClassifier().fit([[0], [1]], [0, 1])


@pytest.mark.java
@pytest.mark.parametrize("heap", ["lots", "4", "1m", "-1g", "999999g", "1g -Dx=y"])
def test_a_heap_that_would_end_the_process_is_refused(before_the_start, heap):
    with pytest.raises(ValueError, match="heap"):
        pm.start_jvm(max_heap=heap)


@pytest.mark.java
def test_a_missing_jar_is_named(before_the_start, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.jar"):
        pm.start_jvm(class_path=tmp_path / "absent.jar")


def test_a_forked_child_is_told_instead_of_hanging(monkeypatch):
    monkeypatch.setattr(_jvm, "_process", _jvm._Process(owner=os.getppid()))
    with pytest.raises(OSError, match="forked"):
        pm.WekaClassifier().fit([[0], [1]], [0, 1])


@pytest.mark.java
def test_python_ends_cleanly_while_java_collects_garbage():
    program = """
        from pymulan_interop._jvm import java_class
        collect = java_class("java.lang.System").class_.getMethod("gc")
        handle = java_class("java.lang.invoke.MethodHandles").publicLookup().unreflect(collect)
        proxies, runnable = "java.lang.invoke.MethodHandleProxies", "java.lang.Runnable"
        task = java_class(proxies).asInterfaceInstance(java_class(runnable).class_, handle)
        timer = java_class("java.util.concurrent.Executors").newScheduledThreadPool(1)
        unit = java_class("java.util.concurrent.TimeUnit").MILLISECONDS
        timer.scheduleWithFixedDelay(task, 0, 5, unit)
        print("done")
    """
    assert run(program) == ["done"]
