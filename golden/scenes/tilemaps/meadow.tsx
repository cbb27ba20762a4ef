<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="meadow" tilewidth="16" tileheight="16" tilecount="112" columns="16">
 <image source="meadow.png" width="256" height="112"/>
 <tile id="1"><animation><frame tileid="1" duration="250"/><frame tileid="17" duration="250"/><frame tileid="33" duration="250"/><frame tileid="17" duration="250"/></animation></tile>
 <tile id="2"><animation><frame tileid="2" duration="250"/><frame tileid="18" duration="250"/><frame tileid="34" duration="250"/><frame tileid="18" duration="250"/></animation></tile>
 <tile id="3"><animation><frame tileid="3" duration="250"/><frame tileid="19" duration="250"/><frame tileid="35" duration="250"/><frame tileid="19" duration="250"/></animation></tile>
 <tile id="4"><animation><frame tileid="4" duration="250"/><frame tileid="20" duration="250"/><frame tileid="36" duration="250"/><frame tileid="20" duration="250"/></animation></tile>
 <tile id="5"><animation><frame tileid="5" duration="250"/><frame tileid="21" duration="250"/><frame tileid="37" duration="250"/><frame tileid="21" duration="250"/></animation></tile>
 <tile id="6"><animation><frame tileid="6" duration="250"/><frame tileid="22" duration="250"/><frame tileid="38" duration="250"/><frame tileid="22" duration="250"/></animation></tile>
 <tile id="7"><animation><frame tileid="7" duration="250"/><frame tileid="23" duration="250"/><frame tileid="39" duration="250"/><frame tileid="23" duration="250"/></animation></tile>
 <tile id="8"><animation><frame tileid="8" duration="250"/><frame tileid="24" duration="250"/><frame tileid="40" duration="250"/><frame tileid="24" duration="250"/></animation></tile>
 <tile id="9"><animation><frame tileid="9" duration="250"/><frame tileid="25" duration="250"/><frame tileid="41" duration="250"/><frame tileid="25" duration="250"/></animation></tile>
 <tile id="10"><animation><frame tileid="10" duration="250"/><frame tileid="26" duration="250"/><frame tileid="42" duration="250"/><frame tileid="26" duration="250"/></animation></tile>
 <tile id="11"><animation><frame tileid="11" duration="250"/><frame tileid="27" duration="250"/><frame tileid="43" duration="250"/><frame tileid="27" duration="250"/></animation></tile>
 <tile id="12"><animation><frame tileid="12" duration="250"/><frame tileid="28" duration="250"/><frame tileid="44" duration="250"/><frame tileid="28" duration="250"/></animation></tile>
 <tile id="13"><animation><frame tileid="13" duration="250"/><frame tileid="29" duration="250"/><frame tileid="45" duration="250"/><frame tileid="29" duration="250"/></animation></tile>
 <tile id="14"><animation><frame tileid="14" duration="250"/><frame tileid="30" duration="250"/><frame tileid="46" duration="250"/><frame tileid="30" duration="250"/></animation></tile>
 <tile id="15"><animation><frame tileid="15" duration="250"/><frame tileid="31" duration="250"/><frame tileid="47" duration="250"/><frame tileid="31" duration="250"/></animation></tile>
</tileset>
