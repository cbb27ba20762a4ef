// A Qt Quick scene that moves by an animation and by a timer.
import QtQuick 2.0

Rectangle {
    width: 64
    height: 48
    color: "navy"

    Rectangle {
        x: 20; y: 8; width: 24; height: 24
        color: "orange"
        NumberAnimation on rotation { from: 0; to: 360; duration: 2000; loops: Animation.Infinite }
    }
    Rectangle {
        id: bar
        y: 40; width: 4; height: 8
        color: "white"
    }
    Timer {
        interval: 30; running: true; repeat: true
        onTriggered: bar.width += 2 + 4 * Math.random()
    }
}
