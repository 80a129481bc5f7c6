#!/usr/bin/env bash
# Turns art/monopoly/*.svg into the page's drawings.js, and into static/images/*.png for other clients.
# Needs rsvg-convert (librsvg2-bin) and pngquant.
set -euo pipefail
cd "$(dirname "$0")"
{
  printf '// Made by art/render.sh from art/monopoly/*.svg.\n\nexport const DRAWINGS = {\n'
  for source in monopoly/*.svg; do
    printf "  %s: '%s',\n" "$(basename "$source" .svg)" "$(sed 's/^ *//' "$source" | tr -d '\n')"
  done
  printf '};\n'
} >../static/games/monopoly/drawings.js
for source in monopoly/*.svg; do
  rsvg-convert --width 288 "$source" | pngquant --nofs --strip 32 - >"../static/images/$(basename "$source" .svg).png"
done
