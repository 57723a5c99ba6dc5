<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.sotto.Sotto</id>
  <name>Sotto</name>
  <summary>Encrypted chats, files and calls on your own server</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <description>
    <p>
      Sotto is an end-to-end-encrypted messenger for a team that runs its own server. It has chats, groups,
      files and voice calls, on up to eight devices for each person. To join, you need an invite from your admin.
    </p>
    <p>Its protocol and code have had no independent audit.</p>
  </description>
  <launchable type="desktop-id">org.sotto.Sotto.desktop</launchable>
  <provides>
    <binary>sotto</binary>
    <binary>sotto-cli</binary>
    <binary>sotto-rsa</binary>
    <mediatype>x-scheme-handler/sotto</mediatype>
  </provides>
  <content_rating type="oars-1.1">
    <content_attribute id="social-chat">intense</content_attribute>
    <content_attribute id="social-audio">intense</content_attribute>
  </content_rating>
</component>
