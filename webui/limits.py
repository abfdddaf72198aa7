"""How much a request may hold, and how much is kept. docs/reference/data.md lists these."""

JSON_BYTES = 100_000
"""The largest real action, a ten-card turn and its old form, is under 2 kB."""

FRAME_BYTES = 10_000_000
PHOTO_BYTES = 200_000_000
"""A 48-megapixel TIFF is 145 MB."""

VIDEO_BYTES = 50_000_000_000

PICTURES_BYTES = 200_000_000
"""Past this the oldest pictures are removed."""

RECORDINGS_BYTES = 100_000_000
"""Past this the oldest hands' recordings are removed."""

HAND_RECORDING_BYTES = 20_000_000
"""One hand is recorded up to this size, so that a camera which is left on cannot fill the disk."""

HAND_RECORDING_PARTS = 50
"""One hand is recorded through this many restarts of the camera."""

BIN_DAYS = 30
LATEST_BACKUPS, BACKUP_DAYS = 3, 7
"""Of the backups before the newest, the latest few are kept, and the last of each of so many days of use."""

SILENT_UPLOAD_SECONDS = 30.0
"""A request whose body stops for this long is dropped, as when a phone falls asleep."""

WRONG_SECRETS_A_MINUTE = 20
INVITATION_MINUTES, INVITATION_GUESSES = 10, 10
EVENING_HOURS, MOST_DEVICES = 12, 50
"""How long a phone's or a television's key lasts, and how many may hold one."""
RESUME_MINUTES = 10
"""For this long after a crash, the next start lets phones in again unasked."""

MATCHES_A_PAGE = 20
MOST_RULE_SETS = 30
