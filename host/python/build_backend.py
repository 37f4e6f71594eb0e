"""scikit-build-core, made to work under the pip of a PYNQ image.

In a venv with system packages, pip 22.0 puts those before the ones that it fetched for the build.
Ubuntu 22.04's `packaging` then hides the newer one that scikit-build-core needs.
"""

import sys

sys.path.sort(key=lambda entry: "pip-build-env-" not in entry)

from scikit_build_core.build import *  # noqa: F403
