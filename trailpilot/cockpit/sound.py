"""The alarm's sound."""

import os
import sys

import numpy as np
import pygame

RATE = 22_050
TONES, TONE_TIME = (880, 660, 880), 0.15  # Hz; s


class Beeper:
    """Without a sound device, it rings the terminal's bell."""

    def __init__(self) -> None:
        self._sound = None
        if _open_mixer():
            time = np.arange(round(RATE * TONE_TIME)) / RATE
            wave = np.concatenate([np.sin(2 * np.pi * tone * time) for tone in TONES])
            self._sound = pygame.mixer.Sound(buffer=(wave * 20_000).astype(np.int16).tobytes())

    @property
    def audible(self) -> bool:
        return self._sound is not None

    def beep(self) -> None:
        if self._sound:
            self._sound.play()
        elif sys.stderr.isatty():
            print(end="\a", file=sys.stderr, flush=True)


def _open_mixer() -> bool:
    """ALSA writes a page of complaints to standard error when there is no device."""
    kept, void = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(void, 2)
    try:
        pygame.mixer.init(RATE, -16, 1, allowedchanges=0)
    except pygame.error:
        return False
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(void)
    return True
