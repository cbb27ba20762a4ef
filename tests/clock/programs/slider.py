"""A GTK 4 window that moves by the frame clock and by a GLib timer."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.init()
square, bar = Gtk.Box(name="square"), Gtk.Box(name="bar")
square.set_size_request(16, 16)
bar.set_size_request(4, 8)
board = Gtk.Fixed()
board.put(square, 0, 8)
board.put(bar, 0, 40)
window = Gtk.Window(child=board, decorated=False, default_width=64, default_height=48)

style = Gtk.CssProvider()
rules = """window { background: navy; } #square { background: orange; }
#bar { background: white; }"""
getattr(style, "load_from_string", lambda text: style.load_from_data(text.encode()))(rules)
Gtk.StyleContext.add_provider_for_display(window.get_display(), style, 800)


def slide(widget, clock):
    board.move(square, clock.get_frame_time() / 7000 % 48, 8)
    return GLib.SOURCE_CONTINUE


def grow():
    bar.set_size_request(min(bar.get_size_request()[0] + GLib.random_int_range(2, 6), 64), 8)
    return GLib.SOURCE_CONTINUE


board.add_tick_callback(slide)
GLib.timeout_add(30, grow)
window.present()
GLib.MainLoop().run()
