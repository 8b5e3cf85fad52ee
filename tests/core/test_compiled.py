import os
import subprocess
import sys

ENDS_WHILE_COMPILING = """
import atexit, threading

atexit.register(lambda: print(len(double.signatures)))  # the first one registered runs last

from numba.core import event
from forecasting.core.compiled import compiled

@compiled()
def double(number):
    return 2 * number

class Begun(event.Listener, threading.Event):
    def on_start(self, event):
        self.set()

    def on_end(self, event):
        pass

event.register("numba:compile", begun := Begun())
threading.Thread(target=double, args=[1], daemon=True).start()
begun.wait()
"""


def test_a_process_ends_only_once_its_threads_have_stopped_compiling(tmp_path):
    script = tmp_path / "ends.py"
    script.write_text(ENDS_WHILE_COMPILING)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, "1", "")
