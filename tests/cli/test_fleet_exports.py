import pandas as pd
import pytest

from skpointmachine import FleetMonitor, read_signals
from skpointmachine.cli.fleet_exports import conformed


def test_a_rate_that_would_trend_as_throw_time_is_refused():
    export, monitor = pd.DataFrame({"curve": ["0,3,2,0"]}), FleetMonitor(sampling_rate=100)
    assert len(conformed(read_signals(export, sampling_rate=100.5), monitor, force=True)) == 1
    with pytest.raises(ValueError, match="sampling rate is 101.5 Hz"):
        conformed(read_signals(export, sampling_rate=101.5), monitor, force=True)
