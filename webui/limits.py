"""How much a request may hold, and how much is kept. docs/reference/data.md lists these."""

JSON_BYTES = 100_000
"""The largest real action, a ten-card turn and its old form, is under 2 kB."""

FRAME_BYTES = 10_000_000
"""A 4K frame as a JPEG takes a few megabytes."""

PHOTO_BYTES = 200_000_000
"""A 48-megapixel TIFF is 145 MB."""

VIDEO_BYTES = 50_000_000_000
"""It is about two hours of a phone's 4K video."""

PICTURES_BYTES = 200_000_000
"""Past this the oldest pictures are removed."""

RECORDINGS_BYTES = 100_000_000
"""Past this the oldest hands' recordings are removed."""

HAND_RECORDING_BYTES = 20_000_000
"""One hand is recorded up to this size, so that a camera which is left on cannot fill the disk."""

HAND_RECORDING_PARTS = 50
"""One hand is recorded through this many restarts of the camera."""

BIN_DAYS = 30
"""A deleted match or deck can be put back for at least this long."""

LATEST_BACKUPS = 3
"""So many backups before the newest are kept, in case that one is damaged too."""

BACKUP_DAYS = 7
"""The last backup of each of so many days of use is kept too, for a loss that is noticed late."""

SILENT_UPLOAD_SECONDS = 30.0
"""A request whose body stops for this long is dropped, as when a phone falls asleep."""

WRONG_SECRETS_A_MINUTE = 20
"""An address that tries more different wrong keys than this is refused for the rest of the minute."""

INVITATION_MINUTES = 10
"""A television's number lasts long enough to be typed with a remote control."""

INVITATION_GUESSES = 10
"""The number has only six digits, so it ends after this many wrong guesses."""

EVENING_HOURS = 12
"""A phone's or a television's key lasts for one evening, and not until the next."""

MOST_DEVICES = 50
"""So many may hold a key at once, which is several for each player."""

RESUME_MINUTES = 10
"""For this long after a crash, the next start lets phones in again unasked."""

MATCHES_A_PAGE = 20
"""History asks for more when the reader does."""

MOST_RULE_SETS = 30
"""Each named set of rules is a button at set-up, and is sent with every snapshot."""
