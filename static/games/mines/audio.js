// Sound effects and music, synthesised, so that there is nothing to download.

import { browserStore } from "../../shared/storage.js";
import { obeyParent } from "../../shell/parent-frame.js";

const BEAT_SECONDS = 0.36;
/** MIDI notes: A minor, F, C, G. */
const CHORDS = [
  [57, 60, 64, 71],
  [53, 57, 60, 67],
  [48, 55, 60, 64],
  [55, 59, 62, 69],
];
const ARPEGGIO = [0, 1, 2, 3, 2, 1, 3, 2];
const PENTATONIC = [0, 2, 4, 7, 9];

/** @type {{sound: boolean, music: boolean}} */
export const audioSettings = { sound: true, music: false, ...browserStore.get("audio") };
/** @type {AudioContext | undefined} */
let context;
let musicTimer = 0;
let isMuted = false;

/**
 * @param {"sound" | "music"} name
 * @param {boolean} on
 */
export function setAudio(name, on) {
  audioSettings[name] = on;
  browserStore.set("audio", audioSettings);
  wake();
}

// The site that frames the page may silence it. The player's own choices are kept for afterwards.
obeyParent("mute", ({ muted }) => {
  isMuted = muted !== false;
  if (context) wake();
});

/** Browsers allow audio only once the player has done something. */
function wake() {
  const hasMusic = audioSettings.music && !isMuted;
  if (isMuted) context?.suspend();
  else if (audioSettings.sound || hasMusic) (context ??= new AudioContext()).resume();
  if (hasMusic && !musicTimer) musicTimer = startMusic();
  if (!hasMusic) {
    clearInterval(musicTimer);
    musicTimer = 0;
  }
}
addEventListener("click", wake, { capture: true });

function startMusic() {
  let beat = 0;
  let due = 0;
  return setInterval(() => {
    if (!context || document.hidden) return;
    // Notes are booked slightly ahead on the audio clock, which keeps better time than timers do.
    for (due = Math.max(due, context.currentTime); due < context.currentTime + 0.3; due += BEAT_SECONDS, beat++) {
      const chord = CHORDS[Math.floor(beat / ARPEGGIO.length) % CHORDS.length];
      const delay = due - context.currentTime;
      note(chord[ARPEGGIO[beat % ARPEGGIO.length]] + 12, delay, 0.9, 0.022, "sine");
      if (beat % ARPEGGIO.length === 0) note(chord[0] - 12, delay, 2.6, 0.05, "triangle");
    }
  }, 100);
}

/**
 * @param {number} pitch MIDI note
 * @param {number} delay seconds
 * @param {number} seconds
 * @param {number} volume
 * @param {OscillatorType} [type]
 */
function note(pitch, delay, seconds, volume, type = "triangle") {
  if (context)
    sound(new OscillatorNode(context, { type, frequency: 440 * 2 ** ((pitch - 69) / 12) }), delay, seconds, volume);
}

/**
 * @param {AudioScheduledSourceNode} source
 * @param {number} delay
 * @param {number} seconds
 * @param {number} volume
 */
function sound(source, delay, seconds, volume) {
  const start = source.context.currentTime + delay;
  const envelope = new GainNode(source.context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(volume, start + 0.01)
    .exponentialRampToValueAtTime(0.0001, start + seconds);
  source.connect(envelope).connect(source.context.destination);
  source.start(start);
  source.stop(start + seconds);
}

function explosion() {
  if (!context) return;
  const buffer = context.createBuffer(1, context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  // Smoothed noise rumbles instead of hissing.
  for (let index = 1; index < samples.length; index++)
    samples[index] = samples[index - 1] * 0.96 + (Math.random() - 0.5) * 0.3;
  sound(new AudioBufferSourceNode(context, { buffer }), 0, 0.9, 0.7);
  note(33, 0, 0.5, 0.3, "sine");
}

/**
 * @param {"start" | "star" | "bomb" | "win" | "collect"} effect
 * @param {number} [hits] each star rings a step higher
 */
export function playEffect(effect, hits = 1) {
  if (!audioSettings.sound || isMuted) return;
  const step = Math.min(hits - 1, 14);
  const chime = 67 + 12 * Math.floor(step / PENTATONIC.length) + PENTATONIC[step % PENTATONIC.length];
  const tunes = { start: [55, 62], star: [chime, chime + 7], win: [72, 76, 79, 84], collect: [60] };
  if (effect === "bomb") explosion();
  else tunes[effect].forEach((pitch, index) => note(pitch, index * 0.08, 0.4, 0.12));
}
