from random import Random

import pytest

from tests.faults.killing import PHASES, Scene


@pytest.mark.parametrize("phase", PHASES)
def test_a_killed_process_loses_nothing_and_a_rerun_completes(phase, loaded_sample, tmp_path):
    scene, random = Scene(phase, loaded_sample[0], tmp_path), Random(phase)
    moments = [random.uniform(0.1, 0.6) for _ in range(2 if phase == "loading" else 1)]
    for moment in moments:
        # On a busy machine the clean run may have been the slower one, so aim earlier until a kill lands.
        assert any(scene.kill_at(moment / 3**attempt) for attempt in range(3))
