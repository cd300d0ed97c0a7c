"""A program that reads a Vega-Lite chart and writes it as the `svg` or `png` that is asked for.

It runs apart from the server because vl-convert stops all other threads while it works, and keeps
about 100 MB once it has run.
"""

import sys

import vl_convert

if __name__ == "__main__":
    svg = vl_convert.vegalite_to_svg(sys.stdin.buffer.read().decode(), allowed_base_urls=[])
    is_png = sys.argv[1] == "png"
    sys.stdout.buffer.write(vl_convert.svg_to_png(svg, scale=3) if is_png else svg.encode())
