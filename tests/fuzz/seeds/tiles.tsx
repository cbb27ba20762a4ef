<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="16" tileheight="16" margin="1" spacing="2" objectalignment="center">
 <tileoffset x="1" y="-2"/>
 <image source="../../../golden/scenes/atlas.png" trans="ff00ff"/>
 <tile id="1"><animation><frame tileid="2" duration="10"/><frame tileid="3" duration="20"/></animation></tile>
</tileset>
