#!/usr/bin/env bash
# Renders art/monopoly/*.svg to static/images/*.png. Needs rsvg-convert (librsvg2-bin) and pngquant.
set -euo pipefail
cd "$(dirname "$0")"
for source in monopoly/*.svg; do
  rsvg-convert --width 288 "$source" | pngquant --nofs --strip 32 - >"../static/images/$(basename "$source" .svg).png"
done
