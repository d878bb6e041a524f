"""Sends digests and alerts to the destinations that the config names.

`dispatch` records how a command ended, and `delivery` works out what each destination is due. `digest` and
`alerts` write a `Message`, which `sending` hands to Apprise.
"""

from newsblaster.notify.dispatch import KILLED, notifying, report_failure

__all__ = ["KILLED", "notifying", "report_failure"]
