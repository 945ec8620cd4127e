"""What a stage is given: its folder, and just the parameters that dvc.yaml declares for it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ecqa.digests import digest
from stages.params import Profile, declared_part, known_blocks, read_profile, restricted
from stages.plan import Planned


@dataclass(frozen=True)
class Stage:
    planned: Planned
    folder: Path
    # The same values, as they are written and as checked blocks. Any other one is absent.
    declared: Mapping[str, Any]
    params: Profile

    @classmethod
    def of(cls, planned: Planned) -> Self:
        profile = planned.arguments[1]
        written = read_profile(profile)
        declared = declared_part(written, planned.params)
        params = restricted(known_blocks(profile, written), declared)
        return cls(planned, Path("data", profile), declared, params)

    def work_key(self) -> str:
        """It stands for the code, models, parameters and data that DVC knows the stage by."""
        inputs = self.declared, [digest(Path(dep)) for dep in self.planned.deps]
        return hashlib.sha256(repr(inputs).encode()).hexdigest()
