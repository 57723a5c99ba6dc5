<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de">
<context>
    <name>Attachments</name>
    <message>
        <source>Send files</source>
        <translation>Dateien senden</translation>
    </message>
    <message>
        <source>picture.png</source>
        <translation>bild.png</translation>
    </message>
    <message>
        <source>Save in a folder</source>
        <translation>In einem Ordner speichern</translation>
    </message>
    <message>
        <source>text.txt</source>
        <translation>text.txt</translation>
    </message>
</context>
<context>
    <name>Bubble</name>
    <message>
        <source>This message is not available</source>
        <translation>Diese Nachricht ist nicht verfügbar</translation>
    </message>
    <message>
        <source>edited</source>
        <translation>bearbeitet</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 von %2</translation>
    </message>
    <message>
        <source>Forwarded</source>
        <translation>Weitergeleitet</translation>
    </message>
</context>
<context>
    <name>CallButtons</name>
    <message>
        <source>Unmute</source>
        <translation>Stummschaltung aufheben</translation>
    </message>
    <message>
        <source>Mute</source>
        <translation>Stummschalten</translation>
    </message>
    <message>
        <source>Turn the camera off</source>
        <translation>Kamera ausschalten</translation>
    </message>
    <message>
        <source>Turn the camera on</source>
        <translation>Kamera einschalten</translation>
    </message>
    <message>
        <source>Stop sharing</source>
        <translation>Teilen beenden</translation>
    </message>
    <message>
        <source>Share a screen or a window</source>
        <translation>Bildschirm oder Fenster teilen</translation>
    </message>
    <message>
        <source>Screen %1 (%2)</source>
        <translation>Bildschirm %1 (%2)</translation>
    </message>
    <message>
        <source>Your camera is on.</source>
        <translation>Deine Kamera ist an.</translation>
    </message>
    <message>
        <source>You are sharing your screen.</source>
        <translation>Du teilst deinen Bildschirm.</translation>
    </message>
    <message>
        <source>You are sharing “%1”.</source>
        <translation>Du teilst „%1“.</translation>
    </message>
</context>
<context>
    <name>ChatMenu</name>
    <message>
        <source>Disappearing messages</source>
        <translation>Verschwindende Nachrichten</translation>
    </message>
    <message>
        <source>Export, unencrypted</source>
        <translation>Unverschlüsselt exportieren</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>Anheften</translation>
    </message>
    <message>
        <source>Unpin</source>
        <translation>Loslösen</translation>
    </message>
    <message>
        <source>Archive</source>
        <translation>Archivieren</translation>
    </message>
    <message>
        <source>Unarchive</source>
        <translation>Aus dem Archiv holen</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>Aus</translation>
    </message>
    <message>
        <source>Export the chat</source>
        <translation>Chat exportieren</translation>
    </message>
    <message>
        <source>As a web page…</source>
        <translation>Als Webseite…</translation>
    </message>
    <message>
        <source>As JSON…</source>
        <translation>Als JSON…</translation>
    </message>
    <message>
        <source>Mark as read</source>
        <translation>Als gelesen markieren</translation>
    </message>
    <message>
        <source>Mark as unread</source>
        <translation>Als ungelesen markieren</translation>
    </message>
    <message>
        <source>Notify me of</source>
        <translation>Benachrichtigen bei</translation>
    </message>
    <message>
        <source>All messages</source>
        <translation>Allen Nachrichten</translation>
    </message>
    <message>
        <source>Mentions only</source>
        <translation>Nur Erwähnungen</translation>
    </message>
    <message>
        <source>Nothing until %1, %2</source>
        <translation>Nichts bis %1, %2</translation>
    </message>
    <message>
        <source>Nothing for %1</source>
        <translation>Nichts für %1</translation>
    </message>
    <message>
        <source>Nothing</source>
        <translation>Nichts</translation>
    </message>
    <message>
        <source>Its messages and files are removed from all your devices. Everyone else keeps them.</source>
        <translation>Die Nachrichten und Dateien werden von all deinen Geräten entfernt. Alle anderen behalten sie.</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Löschen</translation>
    </message>
    <message>
        <source>Clear the history…</source>
        <translation>Verlauf leeren…</translation>
    </message>
    <message>
        <source>Clear the history</source>
        <translation>Verlauf leeren</translation>
    </message>
    <message>
        <source>Delete the chat…</source>
        <translation>Chat löschen…</translation>
    </message>
    <message>
        <source>Delete the chat</source>
        <translation>Chat löschen</translation>
    </message>
</context>
<context>
    <name>CommandLine</name>
    <message>
        <source>Sotto&apos;s desktop client. If SOTTO_PASSPHRASE is set, it unlocks the profile.</source>
        <translation>Sottos Desktop-Programm. Ist SOTTO_PASSPHRASE gesetzt, entsperrt es das Profil.</translation>
    </message>
    <message>
        <source>Use the profile in this folder.</source>
        <translation>Das Profil in diesem Ordner verwenden.</translation>
    </message>
    <message>
        <source>Show this help.</source>
        <translation>Diese Hilfe anzeigen.</translation>
    </message>
    <message>
        <source>Show the version and the cryptographic libraries.</source>
        <translation>Die Version und die Kryptobibliotheken anzeigen.</translation>
    </message>
    <message>
        <source>An invite to join with.</source>
        <translation>Eine Einladung zum Beitreten.</translation>
    </message>
    <message>
        <source>%1 See sotto --help.</source>
        <translation>%1 Siehe sotto --help.</translation>
    </message>
    <message>
        <source>There is more than one link. Put a link with spaces in quotes.</source>
        <translation>Es ist mehr als ein Link angegeben. Setze einen Link mit Leerzeichen in Anführungszeichen.</translation>
    </message>
    <message>
        <source>--profile has no value. Give it the path of a folder.</source>
        <translation>--profile hat keinen Wert. Gib den Pfad eines Ordners an.</translation>
    </message>
    <message>
        <source>There is no display. Start sotto from a desktop, or use sotto-cli.</source>
        <translation>Es gibt keine grafische Anzeige. Starte sotto auf einem Desktop oder nutze sotto-cli.</translation>
    </message>
    <message>
        <source>SOTTO_PASSPHRASE is not UTF-8. Convert it, or leave it out.</source>
        <translation>SOTTO_PASSPHRASE ist kein UTF-8. Wandle es um oder lass es weg.</translation>
    </message>
</context>
<context>
    <name>Controls</name>
    <message>
        <source>Progress</source>
        <translation>Fortschritt</translation>
    </message>
</context>
<context>
    <name>EntryWording</name>
    <message>
        <source>File</source>
        <translation>Datei</translation>
    </message>
    <message>
        <source>You sent a request</source>
        <translation>Du hast eine Anfrage gesendet</translation>
    </message>
    <message>
        <source>%1 sent you a request</source>
        <translation>%1 hat dir eine Anfrage gesendet</translation>
    </message>
    <message>
        <source>You accepted the request</source>
        <translation>Du hast die Anfrage angenommen</translation>
    </message>
    <message>
        <source>%1 accepted your request</source>
        <translation>%1 hat deine Anfrage angenommen</translation>
    </message>
    <message>
        <source>You declined the request</source>
        <translation>Du hast die Anfrage abgelehnt</translation>
    </message>
    <message>
        <source>%1 declined your request</source>
        <translation>%1 hat deine Anfrage abgelehnt</translation>
    </message>
    <message>
        <source>Your safety number with %1 has changed</source>
        <translation>Deine Sicherheitsnummer mit %1 hat sich geändert</translation>
    </message>
    <message>
        <source>One or more messages from %1 did not arrive. Ask them to send those again.</source>
        <translation>Mindestens eine Nachricht von %1 ist nicht angekommen. Bitte darum, das Fehlende erneut zu senden.</translation>
    </message>
    <message>
        <source>%1 sent something that needs a newer version of Sotto</source>
        <translation>%1 hat etwas gesendet, das eine neuere Version von Sotto braucht</translation>
    </message>
    <message>
        <source>You deleted a message</source>
        <translation>Du hast eine Nachricht gelöscht</translation>
    </message>
    <message>
        <source>%1 deleted a message</source>
        <translation>%1 hat eine Nachricht gelöscht</translation>
    </message>
    <message>
        <source>%1 turned disappearing messages off</source>
        <translation>%1 hat verschwindende Nachrichten ausgeschaltet</translation>
    </message>
    <message>
        <source>%1 set messages to disappear after %2</source>
        <translation>%1 hat die Ablaufzeit für Nachrichten auf %2 gesetzt</translation>
    </message>
    <message numerus="yes">
        <source>%n people</source>
        <translation>
            <numerusform>%n Person</numerusform>
            <numerusform>%n Personen</numerusform>
        </translation>
    </message>
    <message>
        <source>%1 created the group “%2”</source>
        <translation>%1 hat die Gruppe „%2“ erstellt</translation>
    </message>
    <message>
        <source>%1 renamed the group to “%2”</source>
        <translation>%1 hat die Gruppe in „%2“ umbenannt</translation>
    </message>
    <message>
        <source>%1 added %2</source>
        <translation>%1 hat %2 hinzugefügt</translation>
    </message>
    <message>
        <source>%1 removed %2</source>
        <translation>%1 hat %2 entfernt</translation>
    </message>
    <message>
        <source>%1 left the group</source>
        <translation>%1 hat die Gruppe verlassen</translation>
    </message>
    <message>
        <source>%1 made %2 an admin</source>
        <translation>%1 hat %2 zum Admin gemacht</translation>
    </message>
    <message>
        <source>%1 dismissed %2 as admin</source>
        <translation>%1 hat %2 die Adminrechte entzogen</translation>
    </message>
    <message>
        <source>You started a call</source>
        <translation>Du hast einen Anruf begonnen</translation>
    </message>
    <message>
        <source>Missed call from %1</source>
        <translation>Verpasster Anruf von %1</translation>
    </message>
    <message>
        <source>You declined a call from %1</source>
        <translation>Du hast einen Anruf von %1 abgelehnt</translation>
    </message>
    <message>
        <source>%1 started a call</source>
        <translation>%1 hat einen Anruf begonnen</translation>
    </message>
    <message>
        <source>You: %1</source>
        <translation>Du: %1</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>in reply to %1: %2</source>
        <translation>als Antwort auf %1: %2</translation>
    </message>
    <message>
        <source>edited</source>
        <translation>bearbeitet</translation>
    </message>
    <message>
        <source>Sending</source>
        <translation>Wird gesendet</translation>
    </message>
    <message>
        <source>Sent</source>
        <translation>Gesendet</translation>
    </message>
    <message>
        <source>Delivered</source>
        <translation>Zugestellt</translation>
    </message>
    <message>
        <source>Read</source>
        <translation>Gelesen</translation>
    </message>
    <message>
        <source>Not delivered</source>
        <translation>Nicht zugestellt</translation>
    </message>
    <message>
        <source>1 week</source>
        <translation>1 Woche</translation>
    </message>
    <message numerus="yes">
        <source>%n weeks</source>
        <translation>
            <numerusform>%n Woche</numerusform>
            <numerusform>%n Wochen</numerusform>
        </translation>
    </message>
    <message>
        <source>1 day</source>
        <translation>1 Tag</translation>
    </message>
    <message numerus="yes">
        <source>%n days</source>
        <translation>
            <numerusform>%n Tag</numerusform>
            <numerusform>%n Tage</numerusform>
        </translation>
    </message>
    <message>
        <source>1 hour</source>
        <translation>1 Stunde</translation>
    </message>
    <message numerus="yes">
        <source>%n hours</source>
        <translation>
            <numerusform>%n Stunde</numerusform>
            <numerusform>%n Stunden</numerusform>
        </translation>
    </message>
    <message>
        <source>1 minute</source>
        <translation>1 Minute</translation>
    </message>
    <message numerus="yes">
        <source>%n minutes</source>
        <translation>
            <numerusform>%n Minute</numerusform>
            <numerusform>%n Minuten</numerusform>
        </translation>
    </message>
    <message>
        <source>1 second</source>
        <translation>1 Sekunde</translation>
    </message>
    <message numerus="yes">
        <source>%n seconds</source>
        <translation>
            <numerusform>%n Sekunde</numerusform>
            <numerusform>%n Sekunden</numerusform>
        </translation>
    </message>
    <message>
        <source>Today</source>
        <translation>Heute</translation>
    </message>
    <message>
        <source>Yesterday</source>
        <translation>Gestern</translation>
    </message>
    <message>
        <source>Your call was not answered</source>
        <translation>Dein Anruf wurde nicht angenommen</translation>
    </message>
    <message>
        <source>Your call was declined</source>
        <translation>Dein Anruf wurde abgelehnt</translation>
    </message>
    <message>
        <source>Your call was answered</source>
        <translation>Dein Anruf wurde angenommen</translation>
    </message>
    <message>
        <source>You answered a call from %1</source>
        <translation>Du hast einen Anruf von %1 angenommen</translation>
    </message>
    <message>
        <source>A message is damaged on this computer and cannot be read</source>
        <translation>Eine Nachricht ist auf diesem Computer beschädigt und nicht lesbar</translation>
    </message>
    <message numerus="yes">
        <source>%n others</source>
        <translation>
            <numerusform>%n weitere Person</numerusform>
            <numerusform>%n weitere</numerusform>
        </translation>
    </message>
    <message>
        <source>Not delivered to %1</source>
        <translation>Nicht zugestellt an %1</translation>
    </message>
    <message>
        <source>No longer on the server.</source>
        <translation>Nicht mehr auf dem Server.</translation>
    </message>
    <message>
        <source>%1, %2</source>
        <translation>%1, %2</translation>
    </message>
    <message>
        <source>d MMM yyyy</source>
        <extracomment>A date with the month&apos;s short name, in the notation of QDate::toString().</extracomment>
        <translation>d. MMM yyyy</translation>
    </message>
    <message>
        <source>Kept on this computer.
No longer on the server.</source>
        <translation>Liegt auf diesem Computer.
Nicht mehr auf dem Server.</translation>
    </message>
    <message>
        <source>Kept on this computer.
Leaves the server on %1.</source>
        <translation>Liegt auf diesem Computer.
Auf dem Server bis %1.</translation>
    </message>
    <message>
        <source>Leaves the server on %1.
Save it before then.</source>
        <translation>Auf dem Server bis %1.
Speichere sie vorher.</translation>
    </message>
    <message>
        <source>Messages no longer disappear</source>
        <translation>Nachrichten verschwinden nicht mehr</translation>
    </message>
    <message>
        <source>Messages disappear after %1</source>
        <translation>Verschwindende Nachrichten: %1</translation>
    </message>
    <message>
        <source>Read by %1 of %2</source>
        <translation>Von %1 der %2 gelesen</translation>
    </message>
    <message>
        <source>Delivered to %1 of %2</source>
        <translation>An %1 von %2 zugestellt</translation>
    </message>
    <message>
        <source>%1 handed the group to %2</source>
        <translation>%1 hat die Gruppe an %2 übergeben</translation>
    </message>
    <message>
        <source>%1 kept the timer to admins</source>
        <translation>%1 hat den Timer den Admins vorbehalten</translation>
    </message>
    <message>
        <source>%1 let every member set the timer</source>
        <translation>%1 hat den Timer für alle Mitglieder freigegeben</translation>
    </message>
    <message>
        <source>The group is now called “%1”</source>
        <translation>Die Gruppe heißt jetzt „%1“</translation>
    </message>
    <message>
        <source>%1 is in the group</source>
        <translation>%1 ist in der Gruppe</translation>
    </message>
    <message>
        <source>%1 is no longer in the group</source>
        <translation>%1 ist nicht mehr in der Gruppe</translation>
    </message>
    <message>
        <source>%1 is an admin</source>
        <translation>%1 ist Admin</translation>
    </message>
    <message>
        <source>%1 is no longer an admin</source>
        <translation>%1 ist nicht mehr Admin</translation>
    </message>
    <message>
        <source>Only admins set the timer</source>
        <translation>Nur Admins stellen den Timer</translation>
    </message>
    <message>
        <source>Every member can set the timer</source>
        <translation>Alle Mitglieder können den Timer stellen</translation>
    </message>
    <message>
        <source>%1 replaced their key with their recovery link. Your safety number stays.</source>
        <translation>%1 hat den Schlüssel mit dem Wiederherstellungslink ersetzt. Eure Sicherheitsnummer bleibt.</translation>
    </message>
    <message>
        <source>%1 owns the group now</source>
        <translation>Die Gruppe gehört jetzt %1</translation>
    </message>
    <message>
        <source>The server has not delivered a message here. If this stays, tell your admin.</source>
        <translation>Der Server hat hier eine Nachricht nicht geliefert. Bleibt das so, sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>%1 deleted a message of %2, as an admin</source>
        <translation>%1 hat als Admin eine Nachricht von %2 gelöscht</translation>
    </message>
    <message>
        <source>%1 created the room “%2”</source>
        <translation>%1 hat den Raum „%2“ erstellt</translation>
    </message>
    <message>
        <source>%1 renamed the room to “%2”</source>
        <translation>%1 hat den Raum in „%2“ umbenannt</translation>
    </message>
    <message>
        <source>%1 joined the room</source>
        <translation>%1 ist dem Raum beigetreten</translation>
    </message>
    <message>
        <source>%1 left the room</source>
        <translation>%1 hat den Raum verlassen</translation>
    </message>
    <message>
        <source>%1 is no longer in the room</source>
        <translation>%1 ist nicht mehr im Raum</translation>
    </message>
    <message>
        <source>%1 handed the room to %2</source>
        <translation>%1 hat den Raum an %2 übergeben</translation>
    </message>
    <message>
        <source>%1 removed the topic</source>
        <translation>%1 hat das Thema entfernt</translation>
    </message>
    <message>
        <source>%1 set the topic to “%2”</source>
        <translation>%1 hat das Thema auf „%2“ gesetzt</translation>
    </message>
    <message>
        <source>%1 archived the room</source>
        <translation>%1 hat den Raum archiviert</translation>
    </message>
    <message>
        <source>%1 reopened the room</source>
        <translation>%1 hat den Raum wieder geöffnet</translation>
    </message>
    <message>
        <source>%1 changed the room&apos;s settings</source>
        <translation>%1 hat die Einstellungen des Raums geändert</translation>
    </message>
    <message>
        <source>View the thread</source>
        <translation>Thread ansehen</translation>
    </message>
    <message>
        <source>1 reply</source>
        <translation>1 Antwort</translation>
    </message>
    <message numerus="yes">
        <source>%n replies</source>
        <translation>
            <numerusform>%n Antwort</numerusform>
            <numerusform>%n Antworten</numerusform>
        </translation>
    </message>
    <message>
        <source>%1 · %2 new</source>
        <translation>%1 · %2 neu</translation>
    </message>
    <message>
        <source>pinned</source>
        <translation>angeheftet</translation>
    </message>
    <message>
        <source>Imported by %1 · %2</source>
        <translation>Importiert von %1 · %2</translation>
    </message>
    <message>
        <source>Voice note</source>
        <translation>Sprachnachricht</translation>
    </message>
    <message>
        <source>Your call lasted %1</source>
        <translation>Dein Anruf dauerte %1</translation>
    </message>
    <message>
        <source>The call from %1 lasted %2</source>
        <translation>Der Anruf von %1 dauerte %2</translation>
    </message>
    <message>
        <source>forwarded</source>
        <translation>weitergeleitet</translation>
    </message>
    <message>
        <source>votes: %1</source>
        <translation>Stimmen: %1</translation>
    </message>
    <message>
        <source>%1 created the group</source>
        <translation>%1 hat die Gruppe erstellt</translation>
    </message>
</context>
<context>
    <name>Error</name>
    <message>
        <source>it is a folder; pack it into an archive first</source>
        <translation>es ist ein Ordner; packe ihn zuerst in ein Archiv</translation>
    </message>
    <message>
        <source>it is not an ordinary file</source>
        <translation>es ist keine gewöhnliche Datei</translation>
    </message>
    <message>
        <source>The system&apos;s keychain is missing, locked or refused. Start or unlock it, and try again.</source>
        <translation>Der Schlüsselbund des Systems fehlt, ist gesperrt oder hat abgelehnt. Starte oder entsperre ihn und versuche es erneut.</translation>
    </message>
    <message>
        <source>The system&apos;s keychain did not answer in time. Unlock or restart it, and try again.</source>
        <translation>Der Schlüsselbund des Systems hat nicht rechtzeitig geantwortet. Entsperre ihn oder starte ihn neu und versuche es erneut.</translation>
    </message>
    <message>
        <source>The server sent something that this version cannot read. Update Sotto, or tell your admin.</source>
        <translation>Der Server hat etwas gesendet, das diese Version nicht lesen kann. Aktualisiere Sotto oder sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>That is more than the server takes at once. Send less.</source>
        <translation>Das ist mehr, als der Server auf einmal annimmt. Sende weniger.</translation>
    </message>
    <message>
        <source>The server sent keys with a signature that does not match. Tell your admin.</source>
        <translation>Der Server hat Schlüssel mit unpassender Signatur gesendet. Sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>The server sent a key that cannot be used. Tell your admin.</source>
        <translation>Der Server hat einen unbrauchbaren Schlüssel gesendet. Sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>That was made by a newer version of Sotto. Update Sotto.</source>
        <translation>Das stammt von einer neueren Version von Sotto. Aktualisiere Sotto.</translation>
    </message>
    <message>
        <source>%1</source>
        <translation>%1</translation>
    </message>
    <message>
        <source>This computer&apos;s disk is full. Free some space; nothing that was sent to you is lost.</source>
        <translation>Der Datenträger dieses Computers ist voll. Schaffe Platz; nichts, was dir gesendet wurde, geht verloren.</translation>
    </message>
    <message>
        <source>The profile cannot be read or written (%1). Check its disk and permissions.</source>
        <translation>Das Profil lässt sich nicht lesen oder schreiben (%1). Prüfe den Datenträger und die Berechtigungen.</translation>
    </message>
    <message>
        <source>The profile is damaged. Put back a copy of it, or join again in a new profile.</source>
        <translation>Das Profil ist beschädigt. Spiele eine Kopie zurück oder tritt mit einem neuen Profil erneut bei.</translation>
    </message>
    <message>
        <source>That is not an invite link. Paste the whole link, which starts with sotto://.</source>
        <translation>Das ist kein Einladungslink. Füge den ganzen Link ein; er beginnt mit sotto://.</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a server address. Give it as HOST:PORT.</source>
        <translation>„%1“ ist keine Serveradresse. Gib sie als HOST:PORT an.</translation>
    </message>
    <message>
        <source>The name is empty. Use 1 to 32 of a-z, 0-9, dot, underscore and hyphen.</source>
        <translation>Der Name ist leer. Verwende 1 bis 32 Zeichen aus a-z, 0-9, Punkt, Unterstrich und Bindestrich.</translation>
    </message>
    <message>
        <source>The name is longer than 32 characters. Use a shorter one.</source>
        <translation>Der Name ist länger als 32 Zeichen. Wähle einen kürzeren.</translation>
    </message>
    <message>
        <source>A name cannot contain %1. Use only a-z, 0-9, dot, underscore and hyphen.</source>
        <translation>Ein Name darf %1 nicht enthalten. Verwende nur a-z, 0-9, Punkt, Unterstrich und Bindestrich.</translation>
    </message>
    <message>
        <source>The server is too old for that. Ask your admin to update it.</source>
        <translation>Dafür ist der Server zu alt. Bitte deinen Admin, ihn zu aktualisieren.</translation>
    </message>
    <message>
        <source>The server does not know this invite, or it was revoked. Ask your admin for a new one.</source>
        <translation>Der Server kennt diese Einladung nicht, oder sie wurde widerrufen. Bitte deinen Admin um eine neue.</translation>
    </message>
    <message>
        <source>This invite has already been used. Ask your admin for a new one.</source>
        <translation>Diese Einladung wurde schon benutzt. Bitte deinen Admin um eine neue.</translation>
    </message>
    <message>
        <source>This invite has expired. Ask your admin for a new one.</source>
        <translation>Diese Einladung ist abgelaufen. Bitte deinen Admin um eine neue.</translation>
    </message>
    <message>
        <source>The name %1 is already taken. Choose another.</source>
        <translation>Der Name %1 ist schon vergeben. Wähle einen anderen.</translation>
    </message>
    <message>
        <source>Unknown user: nobody on this server is called %1. Check the name in the list of users.</source>
        <translation>Unbekannte Person: Niemand auf diesem Server heißt %1. Prüfe den Namen in der Personenliste.</translation>
    </message>
    <message>
        <source>The server no longer knows this account, and its name has been taken. Ask your admin.</source>
        <translation>Der Server kennt dieses Konto nicht mehr, und sein Name ist vergeben. Frag deinen Admin.</translation>
    </message>
    <message>
        <source>This account has been removed from the server, or this device was unlinked. Ask for a new invite or link.</source>
        <translation>Dieses Konto wurde vom Server entfernt, oder dieses Gerät wurde entkoppelt. Bitte um eine neue Einladung oder einen neuen Link.</translation>
    </message>
    <message>
        <source>The server has a newer list of your devices. Put back your latest copy of this profile.</source>
        <translation>Der Server hat eine neuere Liste deiner Geräte. Spiele die neueste Kopie dieses Profils zurück.</translation>
    </message>
    <message>
        <source>The server&apos;s list of %1&apos;s devices contradicts an earlier one. Tell %1 and your admin.</source>
        <translation>Die Geräteliste von %1 auf dem Server widerspricht einer früheren. Sag %1 und deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>The server has had too many attempts from here. Wait a minute and try again.</source>
        <translation>Der Server hat von hier zu viele Versuche erhalten. Warte eine Minute und versuche es erneut.</translation>
    </message>
    <message>
        <source>%1&apos;s mailbox is full. Your messages wait in the outbox, and go when there is room.</source>
        <translation>Das Postfach von %1 ist voll. Deine Nachrichten warten im Postausgang, bis wieder Platz ist.</translation>
    </message>
    <message>
        <source>The server cannot store anything now; its disk may be full. Tell your admin.</source>
        <translation>Der Server kann gerade nichts speichern; vielleicht ist sein Datenträger voll. Sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>The server refused with &quot;%1&quot;. Update Sotto, or tell your admin.</source>
        <translation>Der Server hat mit „%1“ abgelehnt. Aktualisiere Sotto oder sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>The server at %1 does not answer. Check your connection and the address.</source>
        <translation>Der Server unter %1 antwortet nicht. Prüfe deine Verbindung und die Adresse.</translation>
    </message>
    <message>
        <source>The wrong server answers at %1: it lacks the right certificate. Check the address with your admin.</source>
        <translation>Unter %1 antwortet der falsche Server: Ihm fehlt das richtige Zertifikat. Prüfe die Adresse mit deinem Admin.</translation>
    </message>
    <message>
        <source>There is no connection to the server. Try again when it is back.</source>
        <translation>Es besteht keine Verbindung zum Server. Versuche es erneut, wenn sie wieder da ist.</translation>
    </message>
    <message>
        <source>%1 uses encryption that this version lacks. Update Sotto.</source>
        <translation>%1 nutzt eine Verschlüsselung, die dieser Version fehlt. Aktualisiere Sotto.</translation>
    </message>
    <message>
        <source>There is no profile in %1. Join with an invite link first.</source>
        <translation>In %1 liegt kein Profil. Tritt zuerst mit einem Einladungslink bei.</translation>
    </message>
    <message>
        <source>There is already a profile in %1. Join in another folder.</source>
        <translation>In %1 liegt schon ein Profil. Tritt in einem anderen Ordner bei.</translation>
    </message>
    <message>
        <source>The profile in %1 is in use by another Sotto program. Close that one first.</source>
        <translation>Das Profil in %1 wird von einem anderen Sotto-Programm benutzt. Beende dieses zuerst.</translation>
    </message>
    <message>
        <source>Wrong passphrase. Check it and try again.</source>
        <translation>Falsche Passphrase. Prüfe sie und versuche es erneut.</translation>
    </message>
    <message>
        <source>The passphrase is empty. Choose one: it protects your messages on this computer.</source>
        <translation>Die Passphrase ist leer. Wähle eine: Sie schützt deine Nachrichten auf diesem Computer.</translation>
    </message>
    <message>
        <source>That is your own name. Choose someone else.</source>
        <translation>Das ist dein eigener Name. Wähle jemand anderen.</translation>
    </message>
    <message>
        <source>%1 has not accepted you as a contact. Send a request first.</source>
        <translation>%1 hat dich nicht als Kontakt angenommen. Sende zuerst eine Anfrage.</translation>
    </message>
    <message>
        <source>%1 has not accepted your request yet. Write when they have.</source>
        <translation>%1 hat deine Anfrage noch nicht angenommen. Schreibe, sobald das geschehen ist.</translation>
    </message>
    <message>
        <source>You have not accepted %1&apos;s request yet. Accept it first.</source>
        <translation>Du hast die Anfrage von %1 noch nicht angenommen. Nimm sie zuerst an.</translation>
    </message>
    <message>
        <source>%1 declined your request. You can write only if they accept one.</source>
        <translation>%1 hat deine Anfrage abgelehnt. Du kannst erst schreiben, wenn eine angenommen wird.</translation>
    </message>
    <message>
        <source>%1 is already a contact. Just send a message.</source>
        <translation>%1 ist schon ein Kontakt. Sende einfach eine Nachricht.</translation>
    </message>
    <message>
        <source>There is no request from %1 to answer. Send one yourself to reach them.</source>
        <translation>Es gibt keine Anfrage von %1. Sende selbst eine.</translation>
    </message>
    <message>
        <source>You have blocked %1. Unblock them first.</source>
        <translation>Du hast %1 blockiert. Hebe das zuerst auf.</translation>
    </message>
    <message>
        <source>%1 is not blocked. There is nothing to undo.</source>
        <translation>%1 ist nicht blockiert. Es gibt nichts aufzuheben.</translation>
    </message>
    <message>
        <source>%1&apos;s key has changed. Compare the new safety number with them, then trust the key.</source>
        <translation>Der Schlüssel von %1 hat sich geändert. Vergleicht die neue Sicherheitsnummer und vertraue dann dem Schlüssel.</translation>
    </message>
    <message>
        <source>%1&apos;s key has not changed. There is nothing to trust.</source>
        <translation>Der Schlüssel von %1 hat sich nicht geändert. Es gibt nichts zu bestätigen.</translation>
    </message>
    <message>
        <source>That is not a safety number. Give all 60 digits.</source>
        <translation>Das ist keine Sicherheitsnummer. Gib alle 60 Ziffern an.</translation>
    </message>
    <message>
        <source>That is not your safety number with %1. Compare it again; if it still differs, someone may be in between.</source>
        <translation>Das ist nicht deine Sicherheitsnummer mit %1. Vergleiche erneut; weicht sie weiter ab, sitzt vielleicht jemand dazwischen.</translation>
    </message>
    <message>
        <source>The message is empty. Write something first.</source>
        <translation>Die Nachricht ist leer. Schreibe zuerst etwas.</translation>
    </message>
    <message>
        <source>The message is too long: the limit is 64 KiB. Send it in parts.</source>
        <translation>Die Nachricht ist zu lang: Die Grenze liegt bei 64 KiB. Sende sie in Teilen.</translation>
    </message>
    <message>
        <source>The message is not valid UTF-8 text. Save it as UTF-8 and try again.</source>
        <translation>Die Nachricht ist kein gültiger UTF-8-Text. Speichere sie als UTF-8 und versuche es erneut.</translation>
    </message>
    <message>
        <source>There is no such message here (%1), or none that allows this. Check its id in the history.</source>
        <translation>Eine solche Nachricht (%1) gibt es hier nicht, oder sie erlaubt das nicht. Prüfe ihre ID im Verlauf.</translation>
    </message>
    <message>
        <source>Only its author can edit or delete a message. Choose one of your own.</source>
        <translation>Nur wer eine Nachricht verfasst hat, kann sie bearbeiten oder löschen. Wähle eine eigene.</translation>
    </message>
    <message>
        <source>A reaction is one emoji. Give just one.</source>
        <translation>Eine Reaktion ist ein Emoji. Gib nur eines an.</translation>
    </message>
    <message>
        <source>That is no timer. Give from 1 second to a year, such as 30s, 5m, 8h or 7d, or off.</source>
        <translation>Das ist keine Ablaufzeit. Gib 1 Sekunde bis ein Jahr an, etwa 30s, 5m, 8h oder 7d, oder off.</translation>
    </message>
    <message>
        <source>A display name is one line of at most 64 characters. Shorten it.</source>
        <translation>Ein Anzeigename ist eine Zeile mit höchstens 64 Zeichen. Kürze ihn.</translation>
    </message>
    <message>
        <source>An avatar is a PNG or JPEG file of at most 64 KiB. Scale it down, or convert it.</source>
        <translation>Ein Profilbild ist eine PNG- oder JPEG-Datei mit höchstens 64 KiB. Verkleinere es oder wandle es um.</translation>
    </message>
    <message>
        <source>You are in no group with the id %1. Check the list of your groups.</source>
        <translation>Du bist in keiner Gruppe mit der ID %1. Prüfe die Liste deiner Gruppen.</translation>
    </message>
    <message>
        <source>A title is one line of 1 to 64 characters. Choose another.</source>
        <translation>Ein Titel ist eine Zeile mit 1 bis 64 Zeichen. Wähle einen anderen.</translation>
    </message>
    <message>
        <source>You are no longer in this group. Ask one of its admins to add you.</source>
        <translation>Du bist nicht mehr in dieser Gruppe. Bitte einen ihrer Admins, dich hinzuzufügen.</translation>
    </message>
    <message>
        <source>You have not accepted the invitation to this group. Accept it first.</source>
        <translation>Du hast die Einladung in diese Gruppe nicht angenommen. Nimm sie zuerst an.</translation>
    </message>
    <message>
        <source>Only an admin can change this group. Ask one of them.</source>
        <translation>Nur Admins können diese Gruppe ändern. Frag einen von ihnen.</translation>
    </message>
    <message>
        <source>%1 is already in this group. Leave them out.</source>
        <translation>%1 ist schon in dieser Gruppe. Lass diese Person weg.</translation>
    </message>
    <message>
        <source>%1 is not in this group. Check its members.</source>
        <translation>%1 ist nicht in dieser Gruppe. Prüfe die Mitglieder.</translation>
    </message>
    <message>
        <source>A group holds at most 500 people. Remove some first.</source>
        <translation>Eine Gruppe fasst höchstens 500 Personen. Entferne zuerst einige.</translation>
    </message>
    <message>
        <source>Only your primary device can do that. Use the one that you joined or restored on.</source>
        <translation>Das kann nur dein Hauptgerät. Nimm das, auf dem du beigetreten bist oder wiederhergestellt hast.</translation>
    </message>
    <message>
        <source>You have no device %1. Check the list of your devices.</source>
        <translation>Du hast kein Gerät %1. Prüfe die Liste deiner Geräte.</translation>
    </message>
    <message>
        <source>An account has at most 8 devices. Unlink one first.</source>
        <translation>Ein Konto hat höchstens 8 Geräte. Entkopple zuerst eines.</translation>
    </message>
    <message>
        <source>This device cannot unlink itself. Restore a backup on another to replace it.</source>
        <translation>Dieses Gerät kann sich nicht selbst entkoppeln. Stelle auf einem anderen eine Sicherung wieder her, um es zu ersetzen.</translation>
    </message>
    <message>
        <source>This device link has expired or was withdrawn, or the other device stopped. Make a new link.</source>
        <translation>Dieser Gerätelink ist abgelaufen oder zurückgezogen, oder das andere Gerät hat aufgehört. Erstelle einen neuen Link.</translation>
    </message>
    <message>
        <source>This link adds a device to an account that has a name already. Use it without a name.</source>
        <translation>Dieser Link fügt ein Gerät zu einem Konto hinzu, das schon einen Namen hat. Verwende ihn ohne Namen.</translation>
    </message>
    <message>
        <source>%1 is not a Sotto backup. Choose the file that the backup made.</source>
        <translation>%1 ist keine Sotto-Sicherung. Wähle die Datei, die beim Sichern entstanden ist.</translation>
    </message>
    <message>
        <source>The backup %1 is damaged or cut off, so nothing was restored. Use another copy.</source>
        <translation>Die Sicherung %1 ist beschädigt oder abgeschnitten; nichts wurde wiederhergestellt. Verwende eine andere Kopie.</translation>
    </message>
    <message>
        <source>The file cannot be read (%1). Check its name and permissions.</source>
        <translation>Die Datei lässt sich nicht lesen (%1). Prüfe ihren Namen und die Berechtigungen.</translation>
    </message>
    <message>
        <source>The file cannot be written (%1). Choose another folder, or make room in this one.</source>
        <translation>Die Datei lässt sich nicht schreiben (%1). Wähle einen anderen Ordner oder schaffe in diesem Platz.</translation>
    </message>
    <message>
        <source>The file is too large: the limit is %1. Send it in parts, or ask your admin.</source>
        <translation>Die Datei ist zu groß: Die Grenze liegt bei %1. Sende sie in Teilen oder frag deinen Admin.</translation>
    </message>
    <message>
        <source>Your files fill your quota on the server. Delete some that you sent, or ask your admin.</source>
        <translation>Deine Dateien füllen dein Kontingent auf dem Server. Lösche einige gesendete oder frag deinen Admin.</translation>
    </message>
    <message>
        <source>The server no longer has this file: it expired or was deleted. Ask the sender to send it again.</source>
        <translation>Der Server hat diese Datei nicht mehr: Sie ist abgelaufen oder wurde gelöscht. Bitte darum, sie erneut zu senden.</translation>
    </message>
    <message>
        <source>The file was changed or cut off on its way, so nothing was saved. Ask the sender to send it again.</source>
        <translation>Die Datei wurde unterwegs verändert oder abgeschnitten; nichts wurde gespeichert. Bitte darum, sie erneut zu senden.</translation>
    </message>
    <message>
        <source>%1 changed while it was being sent. Send it again when it is finished.</source>
        <translation>%1 hat sich beim Senden geändert. Sende die Datei erneut, wenn sie fertig ist.</translation>
    </message>
    <message>
        <source>That message holds no file. Give the id of one that does.</source>
        <translation>Diese Nachricht enthält keine Datei. Gib die ID einer Nachricht mit Datei an.</translation>
    </message>
    <message>
        <source>That was cancelled. Start it again if you need it.</source>
        <translation>Das wurde abgebrochen. Starte es bei Bedarf erneut.</translation>
    </message>
    <message>
        <source>The call is full: it holds 25 devices. Try again when someone has left.</source>
        <translation>Der Anruf ist voll: Er fasst 25 Geräte. Versuche es erneut, wenn jemand gegangen ist.</translation>
    </message>
    <message>
        <source>That call has ended. Start a new one.</source>
        <translation>Dieser Anruf ist beendet. Beginne einen neuen.</translation>
    </message>
    <message>
        <source>No microphone could be opened, so you can only listen. Plug one in, or allow Sotto to use it.</source>
        <translation>Kein Mikrofon ließ sich öffnen, du kannst also nur zuhören. Schließe eines an oder erlaube Sotto, es zu nutzen.</translation>
    </message>
    <message>
        <source>Something unexpected went wrong (error %1). Try again.</source>
        <translation>Etwas Unerwartetes ist schiefgegangen (Fehler %1). Versuche es erneut.</translation>
    </message>
    <message>
        <source>This device is catching up, and does not know yet who is in this group now. Wait until another member has been online.</source>
        <translation>Dieses Gerät holt noch auf und weiß noch nicht, wer jetzt in dieser Gruppe ist. Warte, bis ein anderes Mitglied online war.</translation>
    </message>
    <message>
        <source>A device&apos;s name is one line of 1 to 64 characters. Choose another.</source>
        <translation>Ein Gerätename ist eine Zeile mit 1 bis 64 Zeichen. Wähle einen anderen.</translation>
    </message>
    <message>
        <source>Your files nearly fill your quota on the server (%1). Free some of it, or ask your admin.</source>
        <translation>Deine Dateien füllen dein Kontingent auf dem Server fast (%1). Gib Platz frei oder frag deinen Admin.</translation>
    </message>
    <message>
        <source>The profile&apos;s key is damaged, so no passphrase opens it. Restore a backup, or put back a copy of the profile.</source>
        <translation>Der Schlüssel des Profils ist beschädigt, daher öffnet es keine Passphrase. Stelle eine Sicherung wieder her oder spiele eine Kopie des Profils zurück.</translation>
    </message>
    <message>
        <source>Damaged rows of the profile were skipped: %1. The rest is whole; check this computer&apos;s disk.</source>
        <translation>Beschädigte Einträge des Profils wurden übersprungen: %1. Der Rest ist heil; prüfe den Datenträger dieses Computers.</translation>
    </message>
    <message>
        <source>%1 is on a network drive, where a profile can be corrupted. Move it to this computer&apos;s disk, and give that with --profile.</source>
        <translation>%1 liegt auf einem Netzlaufwerk, wo ein Profil beschädigt werden kann. Verschiebe es auf die Festplatte dieses Computers und gib den Ordner mit --profile an.</translation>
    </message>
    <message>
        <source>The proxy in %1 cannot be used, and nothing goes around it. Give it as socks5://HOST:PORT or http://HOST:PORT.</source>
        <translation>Der Proxy in %1 ist nicht verwendbar, und nichts geht an ihm vorbei. Gib ihn als socks5://HOST:PORT oder http://HOST:PORT an.</translation>
    </message>
    <message>
        <source>The proxy at %1 does not answer or refuses, and nothing goes around it. Check that it runs, and its password.</source>
        <translation>Der Proxy unter %1 antwortet nicht oder lehnt ab, und nichts geht an ihm vorbei. Prüfe, ob er läuft, und sein Passwort.</translation>
    </message>
    <message>
        <source>%1 can be reached only through Tor. Set the proxy to Tor&apos;s, such as socks5://127.0.0.1:9050.</source>
        <translation>%1 ist nur über Tor erreichbar. Stelle den Proxy von Tor ein, etwa socks5://127.0.0.1:9050.</translation>
    </message>
    <message>
        <source>A user name has only a-z, 0-9, dot, underscore and hyphen. Take %1, for example; your full name can be your display name.</source>
        <translation>Ein Benutzername enthält nur a-z, 0-9, Punkt, Unterstrich und Bindestrich. Nimm zum Beispiel %1; dein voller Name kann dein Anzeigename sein.</translation>
    </message>
    <message>
        <source>%1 is a raw, damaged or unusual picture. What it tells about its place and author cannot be removed.</source>
        <translation>%1 ist ein Rohbild, beschädigt oder ungewöhnlich. Seine Angaben zu Ort und Urheber lassen sich nicht entfernen.</translation>
    </message>
    <message>
        <source>The link was withdrawn, and that device got nothing. If the codes differed, someone else has used the link: make a new one.</source>
        <translation>Der Link wurde zurückgezogen, und das Gerät hat nichts erhalten. Waren die Codes verschieden, hat jemand anderes den Link benutzt: Erstelle einen neuen.</translation>
    </message>
    <message>
        <source>This version of Sotto is too old for the server. Update it; your messages wait until then.</source>
        <translation>Diese Version von Sotto ist zu alt für den Server. Aktualisiere sie; deine Nachrichten warten bis dahin.</translation>
    </message>
    <message>
        <source>The server is too old for this version of Sotto. Ask your admin to update it; your messages wait until then.</source>
        <translation>Der Server ist zu alt für diese Version von Sotto. Bitte deinen Admin, ihn zu aktualisieren; deine Nachrichten warten bis dahin.</translation>
    </message>
    <message>
        <source>This chat uses something that this version lacks. Update Sotto to go on.</source>
        <translation>Dieser Chat nutzt etwas, das dieser Version fehlt. Aktualisiere Sotto, um weiterzuschreiben.</translation>
    </message>
    <message>
        <source>A device of %1 has yet to come online with an up-to-date Sotto. Your messages wait for it.</source>
        <translation>Ein Gerät von %1 war noch nicht mit einem aktuellen Sotto online. Deine Nachrichten warten darauf.</translation>
    </message>
    <message>
        <source>Only the group&apos;s owner can appoint or remove admins, or hand it over. Ask them.</source>
        <translation>Nur die Leitung der Gruppe kann Admins ernennen oder entfernen und die Gruppe übergeben. Frag sie.</translation>
    </message>
    <message>
        <source>%1 owns this group, and stays its admin. They can hand it over first.</source>
        <translation>%1 leitet diese Gruppe und bleibt Admin. Die Gruppe muss zuerst übergeben werden.</translation>
    </message>
    <message>
        <source>The server has not confirmed this handover, or took another first. Check who owns the group.</source>
        <translation>Der Server hat diese Übergabe nicht bestätigt oder zuerst eine andere angenommen. Prüfe, wer die Gruppe leitet.</translation>
    </message>
    <message>
        <source>Only admins set the timer in this group. Ask one of them.</source>
        <translation>In dieser Gruppe stellen nur Admins den Timer. Frag einen von ihnen.</translation>
    </message>
    <message>
        <source>This server has no team yet. Its admin names the founder with &quot;sotto-server owner NAME&quot;.</source>
        <translation>Dieser Server hat noch kein Team. Wer es gründet, bestimmt sein Admin mit „sotto-server owner NAME“.</translation>
    </message>
    <message>
        <source>This server has a team already. Ask one of its admins to vouch for you.</source>
        <translation>Dieser Server hat schon ein Team. Bitte einen seiner Admins, für dich zu bürgen.</translation>
    </message>
    <message>
        <source>You may not found this server&apos;s team. Its admin names the founder with &quot;sotto-server owner NAME&quot;.</source>
        <translation>Du darfst das Team dieses Servers nicht gründen. Das bestimmt sein Admin mit „sotto-server owner NAME“.</translation>
    </message>
    <message>
        <source>Only the server says that this team is real. Verify the safety number of its owner, %1, first.</source>
        <translation>Nur der Server sagt, dass dieses Team echt ist. Prüfe zuerst die Sicherheitsnummer seiner Leitung, %1.</translation>
    </message>
    <message>
        <source>Only an admin of the team can do that. Ask one of them.</source>
        <translation>Das können nur Admins des Teams. Frag einen von ihnen.</translation>
    </message>
    <message>
        <source>Only the team&apos;s owner can appoint or remove admins, or hand it over. Ask them.</source>
        <translation>Nur die Leitung des Teams kann Admins ernennen oder entfernen und das Team übergeben. Frag sie.</translation>
    </message>
    <message>
        <source>That is the team&apos;s owner. They can hand the team over first.</source>
        <translation>Diese Person leitet das Team. Sie muss es zuerst übergeben.</translation>
    </message>
    <message>
        <source>That is a guest. Vouch for them first.</source>
        <translation>Diese Person ist Gast. Bürge zuerst für sie.</translation>
    </message>
    <message>
        <source>That is a colleague already. Check the list of the team.</source>
        <translation>Diese Person ist schon im Team. Sieh in der Liste des Teams nach.</translation>
    </message>
    <message>
        <source>This invite has been revoked. Ask an admin of the team for a new one.</source>
        <translation>Diese Einladung wurde zurückgezogen. Bitte einen Admin des Teams um eine neue.</translation>
    </message>
    <message>
        <source>The server lacks some of the team&apos;s records. Try again, and tell its admin if this goes on.</source>
        <translation>Dem Server fehlen Einträge des Teams. Versuch es noch einmal, und sag seinem Admin Bescheid, wenn es so bleibt.</translation>
    </message>
    <message>
        <source>This team has 100,000 records, which is the limit. Only removals still work.</source>
        <translation>Dieses Team hat 100.000 Einträge, mehr gehen nicht. Nur Entfernen ist noch möglich.</translation>
    </message>
    <message>
        <source>The server gives a key for %1 that the team has not vouched for, so it is not used. Tell an admin of the team.</source>
        <translation>Der Server nennt für %1 einen Schlüssel, für den das Team nicht bürgt. Er wird nicht benutzt. Sag einem Admin des Teams Bescheid.</translation>
    </message>
    <message>
        <source>The server has shown different lists of keys to different people, or has rewritten its list. Sotto has stopped using this server; what you wrote waits here. Tell your admin and your colleagues by another way.</source>
        <translation>Der Server hat verschiedenen Personen verschiedene Schlüssellisten gezeigt oder seine Liste umgeschrieben. Sotto nutzt diesen Server nicht mehr; was du geschrieben hast, wartet hier. Sag deinem Admin und deinen Kollegen auf anderem Weg Bescheid.</translation>
    </message>
    <message>
        <source>The server has given a false or outdated key for %1. Sotto has stopped using this server; what you wrote waits here. Tell your admin and your colleagues by another way.</source>
        <translation>Der Server hat für %1 einen falschen oder veralteten Schlüssel ausgegeben. Sotto nutzt diesen Server nicht mehr; was du geschrieben hast, wartet hier. Sag deinem Admin und deinen Kollegen auf anderem Weg Bescheid.</translation>
    </message>
    <message>
        <source>The server is hiding from others that your devices have changed. Sotto has stopped using this server; what you wrote waits here. Tell your admin and your colleagues by another way.</source>
        <translation>Der Server verschweigt anderen, dass sich deine Geräte geändert haben. Sotto nutzt diesen Server nicht mehr; was du geschrieben hast, wartet hier. Sag deinem Admin und deinen Kollegen auf anderem Weg Bescheid.</translation>
    </message>
    <message>
        <source>The server is hiding a change of the team, such as a removal. Sotto has stopped using this server; what you wrote waits here. Tell your admin and your colleagues by another way.</source>
        <translation>Der Server verschweigt eine Änderung im Team, etwa eine Entfernung. Sotto nutzt diesen Server nicht mehr; was du geschrieben hast, wartet hier. Sag deinem Admin und deinen Kollegen auf anderem Weg Bescheid.</translation>
    </message>
    <message>
        <source>%1 has changed their devices, and the server has not passed that on. Messages for them wait; if that lasts, tell them by another way.</source>
        <translation>%1 hat Geräte geändert, und der Server hat das nicht weitergegeben. Nachrichten dorthin warten; wenn das so bleibt, sag auf anderem Weg Bescheid.</translation>
    </message>
    <message>
        <source>The server has gone back to older data, as after a restore. Sotto sends again what it lost. If your admin knows nothing of this, compare safety numbers.</source>
        <translation>Der Server ist auf ältere Daten zurückgegangen, wie nach einer Wiederherstellung. Sotto sendet Verlorenes erneut. Wenn dein Admin davon nichts weiß, vergleiche Sicherheitsnummern.</translation>
    </message>
    <message>
        <source>The server has replaced its certificate, and Sotto has followed. If your admin knows nothing of this, tell them.</source>
        <translation>Der Server hat sein Zertifikat ersetzt, und Sotto ist ihm gefolgt. Wenn dein Admin davon nichts weiß, sag Bescheid.</translation>
    </message>
    <message>
        <source>%1 knows this server by another certificate than you do, so you may be shown different keys. Compare safety numbers, and tell your admin.</source>
        <translation>%1 kennt diesen Server unter einem anderen Zertifikat als du; euch könnten verschiedene Schlüssel gezeigt werden. Vergleicht die Sicherheitsnummern und sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>That is not a recovery link. Paste the whole link, which starts with sotto:// and holds /recover/.</source>
        <translation>Das ist kein Wiederherstellungslink. Füge den ganzen Link ein; er beginnt mit sotto:// und enthält /recover/.</translation>
    </message>
    <message>
        <source>This account has a recovery link. To replace it, give the old one, or say that it is lost.</source>
        <translation>Dieses Konto hat einen Wiederherstellungslink. Um ihn zu ersetzen, gib den alten an oder melde ihn als verloren.</translation>
    </message>
    <message>
        <source>Without the old link, a new one can be made from %1 on, for 14 days. Ask again then.</source>
        <translation>Ohne den alten Link lässt sich ab %1 für 14 Tage ein neuer erstellen. Frage dann noch einmal.</translation>
    </message>
    <message>
        <source>Your primary device has asked to replace your recovery link, and can from %1 on. If that was not you, use your link now, with a new key.</source>
        <translation>Dein Hauptgerät will deinen Wiederherstellungslink ersetzen und kann das ab %1. Wenn du das nicht warst, nutze deinen Link jetzt, mit einem neuen Schlüssel.</translation>
    </message>
    <message>
        <source>This device cannot store backups on the server until it has your recovery link. Enter it, or make one.</source>
        <translation>Dieses Gerät kann erst mit deinem Wiederherstellungslink Sicherungen auf dem Server ablegen. Gib ihn ein oder erstelle einen.</translation>
    </message>
    <message>
        <source>An account can have 32 recovery links and 16 new keys, and this one has had them. Ask an admin for a new account.</source>
        <translation>Ein Konto kann 32 Wiederherstellungslinks und 16 neue Schlüssel haben, und dieses hatte sie. Bitte einen Admin um ein neues Konto.</translation>
    </message>
    <message>
        <source>The account&apos;s key has been replaced since this backup. Use the recovery link, or a newer backup.</source>
        <translation>Der Schlüssel des Kontos wurde seit dieser Sicherung ersetzt. Nimm den Wiederherstellungslink oder eine neuere Sicherung.</translation>
    </message>
    <message>
        <source>Your account is back, with its history as of %1. Ask your contacts for what they wrote since.</source>
        <translation>Dein Konto ist zurück, mit dem Verlauf vom %1. Frage deine Kontakte nach dem, was sie seither geschrieben haben.</translation>
    </message>
    <message>
        <source>Your account is back, but the server had no backup that this link opens. Ask your contacts to write to you.</source>
        <translation>Dein Konto ist zurück, aber der Server hatte keine Sicherung, die dieser Link öffnet. Bitte deine Kontakte, dir zu schreiben.</translation>
    </message>
    <message>
        <source>The server has no backup from before that day. Choose a later one.</source>
        <translation>Der Server hat keine Sicherung von vor diesem Tag. Wähle einen späteren.</translation>
    </message>
    <message>
        <source>Your backups fill their quota on the server, so today&apos;s was not stored. Ask your admin for more room.</source>
        <translation>Deine Sicherungen füllen ihr Kontingent auf dem Server, daher wurde die heutige nicht abgelegt. Bitte deinen Admin um mehr Platz.</translation>
    </message>
    <message>
        <source>Today&apos;s backup did not reach the server. Sotto tries again; check the free space here and there.</source>
        <translation>Die heutige Sicherung hat den Server nicht erreicht. Sotto versucht es erneut; prüfe den freien Platz hier und dort.</translation>
    </message>
    <message>
        <source>An admin took you for lost, and nominated another owner for the team. Your being online has cancelled that; talk to your admins.</source>
        <translation>Ein Admin hielt dich für verloren und hat jemand anderen als Eigentümer des Teams vorgeschlagen. Da du online bist, ist das aufgehoben; sprich mit deinen Admins.</translation>
    </message>
    <message>
        <source>Only an admin can follow a lost owner, 14 days after most admins have nominated them.</source>
        <translation>Nur ein Admin kann einem verlorenen Eigentümer folgen, 14 Tage nachdem die Mehrheit der Admins ihn vorgeschlagen hat.</translation>
    </message>
    <message>
        <source>The server&apos;s copy of this room does not match this device&apos;s. Sotto keeps trying; if it stays so, tell your admin.</source>
        <translation>Der Raum auf dem Server passt nicht zu dem auf diesem Gerät. Sotto versucht es weiter; bleibt das so, sag deinem Admin Bescheid.</translation>
    </message>
    <message>
        <source>What you have written to rooms fills your share of the server. Delete messages, or ask your admin to raise room_quota.</source>
        <translation>Was du in Räume geschrieben hast, füllt deinen Anteil am Server. Lösche Nachrichten oder bitte deinen Admin, room_quota zu erhöhen.</translation>
    </message>
    <message>
        <source>A room holds at most 10,000 members. Remove some first.</source>
        <translation>Ein Raum fasst höchstens 10.000 Mitglieder. Entferne zuerst einige.</translation>
    </message>
    <message>
        <source>This room is archived. Ask one of its admins to reopen it.</source>
        <translation>Dieser Raum ist archiviert. Bitte einen seiner Admins, ihn wieder zu öffnen.</translation>
    </message>
    <message>
        <source>Only admins write in this room. Ask one of them.</source>
        <translation>In diesem Raum schreiben nur Admins. Wende dich an einen von ihnen.</translation>
    </message>
    <message>
        <source>No open room goes by that. Check the list of open rooms, or ask an admin of the room to add you.</source>
        <translation>So heißt kein offener Raum. Sieh in der Liste der offenen Räume nach oder bitte einen Admin des Raums, dich hinzuzufügen.</translation>
    </message>
    <message>
        <source>Only a colleague in the team can start this kind of room. Start a group, or ask a team admin to vouch for you.</source>
        <translation>Einen solchen Raum kann nur erstellen, wer zum Team gehört. Erstelle eine Gruppe oder bitte einen Admin des Teams, für dich zu bürgen.</translation>
    </message>
    <message>
        <source>That is a group, and only a room has this. Check the list of your rooms.</source>
        <translation>Das ist eine Gruppe, und dies gibt es nur in Räumen. Sieh in der Liste deiner Räume nach.</translation>
    </message>
    <message>
        <source>A topic is one line of up to 250 characters. Shorten it.</source>
        <translation>Ein Thema ist eine Zeile mit bis zu 250 Zeichen. Kürze es.</translation>
    </message>
    <message>
        <source>Only rooms and groups have threads. Reply to the message instead.</source>
        <translation>Threads gibt es nur in Räumen und Gruppen. Antworte stattdessen auf die Nachricht.</translation>
    </message>
    <message>
        <source>This is not a whole Slack export (%1). Download the ZIP file from Slack again, and give it as it is.</source>
        <translation>Das ist kein vollständiger Slack-Export (%1). Lade die ZIP-Datei erneut bei Slack herunter und wähle sie unverändert aus.</translation>
    </message>
    <message>
        <source>A poll has a question of up to 1,000 bytes, and 2 to 12 options of up to 300. Shorten them, or fill in what is empty.</source>
        <translation>Eine Umfrage hat eine Frage von bis zu 1.000 Bytes und 2 bis 12 Antworten von bis zu 300. Kürze sie oder fülle aus, was leer ist.</translation>
    </message>
    <message>
        <source>That message is no poll. Check its id.</source>
        <translation>Diese Nachricht ist keine Umfrage. Prüfe ihre Kennung.</translation>
    </message>
    <message>
        <source>This poll has no such option, or takes only one. Choose again.</source>
        <translation>Diese Umfrage hat keine solche Antwort oder erlaubt nur eine. Wähle noch einmal.</translation>
    </message>
    <message>
        <source>Only texts, files and polls can be forwarded. Choose another message.</source>
        <translation>Nur Texte, Dateien und Umfragen lassen sich weiterleiten. Wähle eine andere Nachricht.</translation>
    </message>
    <message>
        <source>That message has not left yet. Wait until it has, or delete it for everyone.</source>
        <translation>Diese Nachricht ist noch nicht gesendet. Warte darauf oder lösche sie für alle.</translation>
    </message>
    <message>
        <source>This file cannot be played here. Save it, and open it with another program.</source>
        <translation>Diese Datei lässt sich hier nicht abspielen. Speichere sie und öffne sie mit einem anderen Programm.</translation>
    </message>
    <message>
        <source>No camera was found. Plug one in, and turn it on again.</source>
        <translation>Es wurde keine Kamera gefunden. Schließe eine an und schalte sie noch einmal ein.</translation>
    </message>
    <message>
        <source>This computer does not let Sotto use the camera. Allow it in the system&apos;s settings.</source>
        <translation>Dieser Computer lässt Sotto die Kamera nicht benutzen. Erlaube es in den Einstellungen des Systems.</translation>
    </message>
    <message>
        <source>Another program is using the camera. Close that, and turn the camera on again.</source>
        <translation>Ein anderes Programm benutzt die Kamera. Schließe es und schalte die Kamera noch einmal ein.</translation>
    </message>
    <message>
        <source>This camera gives no picture that Sotto can read. Choose another one.</source>
        <translation>Diese Kamera liefert kein Bild, das Sotto lesen kann. Wähle eine andere.</translation>
    </message>
    <message>
        <source>The camera was unplugged or has stopped. Plug it in, and turn it on again.</source>
        <translation>Die Kamera wurde abgezogen oder ist stehen geblieben. Schließe sie an und schalte sie noch einmal ein.</translation>
    </message>
    <message>
        <source>This desktop does not let Sotto see the screen. On Wayland, install PipeWire and the desktop&apos;s portal.</source>
        <translation>Dieser Desktop lässt Sotto den Bildschirm nicht sehen. Installiere unter Wayland PipeWire und das Portal des Desktops.</translation>
    </message>
    <message>
        <source>Sharing has ended, since that window or screen has gone. Choose another one to go on.</source>
        <translation>Das Teilen ist beendet, weil das Fenster oder der Bildschirm weg ist. Wähle etwas anderes, um weiterzumachen.</translation>
    </message>
    <message>
        <source>The link is cut off. Copy all of it and try again.</source>
        <translation>Der Link ist abgeschnitten. Kopiere ihn ganz und versuche es noch einmal.</translation>
    </message>
    <message>
        <source>The link has wrong or missing characters; it may be cut off. Copy all of it again. If you typed it, check I, l and 1, and O and 0.</source>
        <translation>Im Link sind Zeichen falsch oder fehlen; vielleicht ist er abgeschnitten. Kopiere ihn noch einmal ganz. Wenn du ihn abgetippt hast, prüfe I, l und 1 sowie O und 0.</translation>
    </message>
    <message>
        <source>%1 was removed from the server, and gets no more messages.</source>
        <translation>%1 wurde vom Server entfernt und bekommt keine Nachrichten mehr.</translation>
    </message>
    <message>
        <source>This invite is for another name. Use the one that comes with it: %1.</source>
        <translation>Diese Einladung gilt für einen anderen Namen. Nimm den, der zu ihr gehört: %1.</translation>
    </message>
    <message>
        <source>That recovery link does not open this account: it was never confirmed or has been replaced, or the account was removed. Use the newest link, or ask an admin of your team.</source>
        <translation>Dieser Wiederherstellungslink öffnet das Konto nicht: Er wurde nie bestätigt oder ist ersetzt worden, oder das Konto wurde entfernt. Nimm den neuesten Link oder frage einen Admin deines Teams.</translation>
    </message>
</context>
<context>
    <name>Names</name>
    <message>
        <source>%1 · former account</source>
        <translation>%1 · früheres Konto</translation>
    </message>
    <message>
        <source>%1 · new key, not trusted yet</source>
        <translation>%1 · neuer Schlüssel, noch nicht bestätigt</translation>
    </message>
    <message>
        <source>Notes to self</source>
        <translation>Notizen</translation>
    </message>
</context>
<context>
    <name>Passphrase</name>
    <message>
        <source>Choose a passphrase. A few unrelated words make a good one.</source>
        <translation>Wähle eine Passphrase. Ein paar Wörter ohne Zusammenhang eignen sich gut.</translation>
    </message>
    <message>
        <source>The passphrase has over %1 characters. Choose a shorter one.</source>
        <translation>Die Passphrase hat über %1 Zeichen. Wähle eine kürzere.</translation>
    </message>
    <message>
        <source>The passphrase is too short: it needs %1 characters. Use a few unrelated words.</source>
        <translation>Die Passphrase ist zu kurz: Sie braucht %1 Zeichen. Nimm ein paar Wörter ohne Zusammenhang.</translation>
    </message>
    <message>
        <source>The passphrase is too common, and easy to guess. Use a few unrelated words.</source>
        <translation>Die Passphrase ist zu verbreitet und leicht zu erraten. Nimm ein paar Wörter ohne Zusammenhang.</translation>
    </message>
    <message>
        <source>The passphrase starts or ends with a space. Take that out.</source>
        <translation>Die Passphrase beginnt oder endet mit einem Leerzeichen. Entferne es.</translation>
    </message>
    <message>
        <source>The passphrase holds a character that cannot be seen. Type it anew, and save it as UTF-8.</source>
        <translation>Die Passphrase enthält ein unsichtbares Zeichen. Tippe sie neu und speichere sie als UTF-8.</translation>
    </message>
</context>
<context>
    <name>Prompts</name>
    <message>
        <source>Send the original?</source>
        <translation>Das Original senden?</translation>
    </message>
    <message>
        <source>Send it as it is</source>
        <translation>Unverändert senden</translation>
    </message>
</context>
<context>
    <name>RoleWording</name>
    <message>
        <source>owner</source>
        <translation>Leitung</translation>
    </message>
    <message>
        <source>admin</source>
        <translation>Admin</translation>
    </message>
    <message>
        <source>colleague</source>
        <translation>im Team</translation>
    </message>
    <message>
        <source>removed from the team</source>
        <translation>aus dem Team entfernt</translation>
    </message>
    <message>
        <source>guest</source>
        <translation>Gast</translation>
    </message>
</context>
<context>
    <name>TimelineRow</name>
    <message>
        <source>%1 · %2</source>
        <translation>%1 · %2</translation>
    </message>
    <message>
        <source>View safety number</source>
        <translation>Sicherheitsnummer anzeigen</translation>
    </message>
    <message>
        <source>Show more</source>
        <translation>Mehr anzeigen</translation>
    </message>
    <message>
        <source>Unread messages</source>
        <translation>Ungelesene Nachrichten</translation>
    </message>
</context>
<context>
    <name>sotto::gui::AccountBar</name>
    <message>
        <source>Lock (Ctrl+L)</source>
        <translation>Sperren (Strg+L)</translation>
    </message>
    <message>
        <source>Settings (Ctrl+,)</source>
        <translation>Einstellungen (Strg+,)</translation>
    </message>
    <message>
        <source>Online</source>
        <translation>Online</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>Verbinden…</translation>
    </message>
    <message>
        <source>Offline</source>
        <translation>Offline</translation>
    </message>
    <message>
        <source>Notes to self (Ctrl+Shift+N)</source>
        <translation>Notizen (Strg+Umschalt+N)</translation>
    </message>
</context>
<context>
    <name>sotto::gui::AddressSheet</name>
    <message>
        <source>Server address</source>
        <translation>Serveradresse</translation>
    </message>
    <message>
        <source>host:port</source>
        <translation>Host:Port</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>Wird geprüft…</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>Verbinden</translation>
    </message>
    <message>
        <source>If your server has moved, enter its new address; Sotto checks that it is the same server. If it has a new certificate, paste the link from your admin, and from nobody else.</source>
        <translation>Ist dein Server umgezogen, gib seine neue Adresse ein; Sotto prüft, ob es derselbe Server ist. Hat er ein neues Zertifikat, füge den Link deines Admins ein, und keinen anderen.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::AttendeeView</name>
    <message>
        <source>People in the call</source>
        <translation>Personen im Anruf</translation>
    </message>
    <message>
        <source>connecting</source>
        <translation>verbindet sich</translation>
    </message>
    <message>
        <source>speaking</source>
        <translation>spricht</translation>
    </message>
    <message>
        <source>muted</source>
        <translation>stumm</translation>
    </message>
    <message>
        <source>poor connection</source>
        <translation>schlechte Verbindung</translation>
    </message>
</context>
<context>
    <name>sotto::gui::BackupSheet</name>
    <message>
        <source>Backup</source>
        <translation>Sicherung</translation>
    </message>
    <message>
        <source>Your passphrase</source>
        <translation>Deine Passphrase</translation>
    </message>
    <message>
        <source>Save a backup…</source>
        <translation>Sicherung speichern…</translation>
    </message>
    <message>
        <source>Save a backup</source>
        <translation>Sicherung speichern</translation>
    </message>
    <message>
        <source>Saved as %1</source>
        <translation>Gespeichert als %1</translation>
    </message>
    <message>
        <source>One file, encrypted with your passphrase, brings your account and history back on another computer. The files that this computer keeps are in it too.</source>
        <translation>Eine mit deiner Passphrase verschlüsselte Datei bringt Konto und Verlauf auf einen anderen Computer. Sie enthält auch die Dateien, die auf diesem Computer liegen.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::CallBar</name>
    <message>
        <source>Hold to talk (%1)</source>
        <translation>Zum Sprechen halten (%1)</translation>
    </message>
    <message>
        <source>Sound settings</source>
        <translation>Toneinstellungen</translation>
    </message>
    <message>
        <source>Hang up</source>
        <translation>Auflegen</translation>
    </message>
    <message>
        <source>You</source>
        <translation>Du</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>Verbinden…</translation>
    </message>
    <message>
        <source>Calling…</source>
        <translation>Es klingelt…</translation>
    </message>
    <message>
        <source>Waiting for the others…</source>
        <translation>Warten auf die anderen…</translation>
    </message>
    <message>
        <source>Reconnecting…</source>
        <translation>Neu verbinden…</translation>
    </message>
    <message>
        <source>%1 · End-to-end encrypted</source>
        <translation>%1 · Ende-zu-Ende-verschlüsselt</translation>
    </message>
    <message>
        <source>No loudspeaker could be opened, so you cannot hear the others. Plug one in.</source>
        <translation>Kein Lautsprecher ließ sich öffnen, du hörst die anderen also nicht. Schließe einen an.</translation>
    </message>
    <message>
        <source>The connection is poor, so the sound may break up.</source>
        <translation>Die Verbindung ist schlecht; der Ton kann aussetzen.</translation>
    </message>
    <message>
        <source>The connection is poor, and this network blocks UDP. Try another network.</source>
        <translation>Die Verbindung ist schlecht, und dieses Netz blockiert UDP. Versuche ein anderes Netz.</translation>
    </message>
    <message>
        <source>No microphone or loudspeaker could be opened. Plug in a headset, or check the sound system.</source>
        <translation>Weder Mikrofon noch Lautsprecher ließen sich öffnen. Schließe ein Headset an oder prüfe das Tonsystem.</translation>
    </message>
    <message>
        <source>Show the video</source>
        <translation>Video zeigen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::CallPanel</name>
    <message>
        <source>Decline</source>
        <translation>Ablehnen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Ausblenden</translation>
    </message>
    <message>
        <source>%1 is calling</source>
        <translation>%1 ruft an</translation>
    </message>
    <message>
        <source>Call in progress · %1 in it</source>
        <translation>Anruf läuft · %1 dabei</translation>
    </message>
    <message>
        <source>Switch to this call</source>
        <translation>Zu diesem Anruf wechseln</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>Annehmen</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>Beitreten</translation>
    </message>
    <message>
        <source>%1 declined the call.</source>
        <translation>%1 hat den Anruf abgelehnt.</translation>
    </message>
    <message>
        <source>No answer from %1.</source>
        <translation>Keine Antwort von %1.</translation>
    </message>
    <message>
        <source>Call</source>
        <translation>Anrufen</translation>
    </message>
    <message>
        <source>Join with the camera</source>
        <translation>Mit Kamera beitreten</translation>
    </message>
    <message>
        <source>Video call</source>
        <translation>Videoanruf</translation>
    </message>
</context>
<context>
    <name>sotto::gui::CallWindow</name>
    <message>
        <source>Grid</source>
        <translation>Raster</translation>
    </message>
    <message>
        <source>Full screen (F11)</source>
        <translation>Vollbild (F11)</translation>
    </message>
    <message>
        <source>Small window that stays on top</source>
        <translation>Kleines Fenster, das im Vordergrund bleibt</translation>
    </message>
    <message>
        <source>Hang up</source>
        <translation>Auflegen</translation>
    </message>
    <message>
        <source>Call: %1</source>
        <translation>Anruf: %1</translation>
    </message>
    <message>
        <source>Speaker</source>
        <translation>Wer gerade spricht</translation>
    </message>
    <message>
        <source>Leave full screen (Esc)</source>
        <translation>Vollbild verlassen (Esc)</translation>
    </message>
    <message>
        <source>Large window</source>
        <translation>Großes Fenster</translation>
    </message>
</context>
<context>
    <name>sotto::gui::CameraSheet</name>
    <message>
        <source>Camera</source>
        <translation>Kamera</translation>
    </message>
    <message>
        <source>What your camera sees</source>
        <translation>Was deine Kamera sieht</translation>
    </message>
    <message>
        <source>Your camera is on.</source>
        <translation>Deine Kamera ist an.</translation>
    </message>
    <message>
        <source>Only you see this.</source>
        <translation>Das siehst nur du.</translation>
    </message>
    <message>
        <source>Keep the camera on</source>
        <translation>Kamera anlassen</translation>
    </message>
    <message>
        <source>Turn the camera on</source>
        <translation>Kamera einschalten</translation>
    </message>
    <message>
        <source>Join with the camera</source>
        <translation>Mit Kamera beitreten</translation>
    </message>
    <message>
        <source>Call with the camera</source>
        <translation>Mit Kamera anrufen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ChatHeader</name>
    <message>
        <source>Chat options</source>
        <translation>Chat-Optionen</translation>
    </message>
    <message>
        <source>Info (Ctrl+I)</source>
        <translation>Info (Strg+I)</translation>
    </message>
    <message>
        <source>1 member</source>
        <translation>1 Mitglied</translation>
    </message>
    <message numerus="yes">
        <source>%n members</source>
        <translation>
            <numerusform>%n Mitglied</numerusform>
            <numerusform>%n Mitglieder</numerusform>
        </translation>
    </message>
    <message>
        <source>online</source>
        <translation>online</translation>
    </message>
    <message>
        <source>offline</source>
        <translation>offline</translation>
    </message>
    <message>
        <source>verified</source>
        <translation>verifiziert</translation>
    </message>
    <message>
        <source>disappears after %1</source>
        <translation>Ablaufzeit: %1</translation>
    </message>
    <message>
        <source>Back to the chats (Alt+Left)</source>
        <translation>Zurück zu den Chats (Alt+Links)</translation>
    </message>
    <message>
        <source>Only on your own devices</source>
        <translation>Nur auf deinen eigenen Geräten</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ChatListModel</name>
    <message numerus="yes">
        <source>%n unread</source>
        <translation>
            <numerusform>%n ungelesene</numerusform>
            <numerusform>%n ungelesene</numerusform>
        </translation>
    </message>
    <message>
        <source>You:</source>
        <translation>Du:</translation>
    </message>
    <message>
        <source>%1:</source>
        <translation>%1:</translation>
    </message>
    <message>
        <source>Request:</source>
        <translation>Anfrage:</translation>
    </message>
    <message>
        <source>Invitation</source>
        <translation>Einladung</translation>
    </message>
    <message>
        <source>Safety number changed</source>
        <translation>Sicherheitsnummer geändert</translation>
    </message>
    <message>
        <source>Blocked</source>
        <translation>Blockiert</translation>
    </message>
    <message>
        <source>mentions you</source>
        <translation>erwähnt dich</translation>
    </message>
    <message>
        <source>Group: %1</source>
        <translation>Gruppe: %1</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ChatPage</name>
    <message>
        <source>No messages yet</source>
        <translation>Noch keine Nachrichten</translation>
    </message>
    <message>
        <source>This chat is end-to-end encrypted: not even the server can read it.</source>
        <translation>Dieser Chat ist Ende-zu-Ende-verschlüsselt: Nicht einmal der Server kann ihn lesen.</translation>
    </message>
    <message>
        <source>This device does not know yet who is in this group now. What you write waits until a member, or another device of yours, has been online.</source>
        <translation>Dieses Gerät weiß noch nicht, wer jetzt in dieser Gruppe ist. Was du schreibst, wartet, bis ein Mitglied oder ein anderes deiner Geräte online war.</translation>
    </message>
    <message>
        <source>Some messages wait for this room&apos;s key. They show once another member has been online.</source>
        <translation>Einige Nachrichten warten auf den Schlüssel dieses Raums. Sie erscheinen, sobald ein anderes Mitglied online war.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ComposeBar</name>
    <message>
        <source>Send</source>
        <translation>Senden</translation>
    </message>
    <message>
        <source>Send files (Ctrl+O)</source>
        <translation>Dateien senden (Strg+O)</translation>
    </message>
    <message>
        <source>Emoji (Ctrl+E)</source>
        <translation>Emoji (Strg+E)</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Edit message</source>
        <translation>Nachricht bearbeiten</translation>
    </message>
    <message>
        <source>Reply to %1</source>
        <translation>Antwort an %1</translation>
    </message>
    <message>
        <source>Also send to the room</source>
        <translation>Auch an den Raum senden</translation>
    </message>
    <message>
        <source>Also send to the group</source>
        <translation>Auch an die Gruppe senden</translation>
    </message>
    <message>
        <source>Record a voice note (Ctrl+M)</source>
        <translation>Sprachnachricht aufnehmen (Strg+M)</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>Formatieren</translation>
    </message>
    <message>
        <source>Formatting and polls</source>
        <translation>Formatierung und Umfragen</translation>
    </message>
    <message>
        <source>New poll…</source>
        <translation>Neue Umfrage…</translation>
    </message>
    <message>
        <source>Reply…</source>
        <translation>Antworten…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Composer</name>
    <message>
        <source>Message</source>
        <translation>Nachricht</translation>
    </message>
    <message>
        <source>Write a message…</source>
        <translation>Nachricht schreiben…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ConnectionBanner</name>
    <message>
        <source>Retry now</source>
        <translation>Erneut versuchen</translation>
    </message>
    <message>
        <source>Change address…</source>
        <translation>Adresse ändern…</translation>
    </message>
    <message>
        <source>Proxy…</source>
        <translation>Proxy…</translation>
    </message>
    <message>
        <source>Go on anyway…</source>
        <translation>Trotzdem weiter…</translation>
    </message>
    <message>
        <source>Trust this server again</source>
        <translation>Diesem Server wieder vertrauen</translation>
    </message>
    <message>
        <source>Do this only once your admin has found the cause. Until you have compared safety numbers, someone else may read what you send.</source>
        <translation>Tu das erst, wenn dein Admin die Ursache gefunden hat. Bis ihr die Sicherheitsnummern verglichen habt, liest womöglich jemand mit.</translation>
    </message>
    <message>
        <source>Go on</source>
        <translation>Weiter</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ContactBar</name>
    <message>
        <source>Note for the request</source>
        <translation>Notiz zur Anfrage</translation>
    </message>
    <message>
        <source>Add a note (optional)</source>
        <translation>Notiz (optional)</translation>
    </message>
    <message>
        <source>Send request</source>
        <translation>Anfrage senden</translation>
    </message>
    <message>
        <source>Accept</source>
        <translation>Annehmen</translation>
    </message>
    <message>
        <source>Decline</source>
        <translation>Ablehnen</translation>
    </message>
    <message>
        <source>Block</source>
        <translation>Blockieren</translation>
    </message>
    <message>
        <source>Unblock</source>
        <translation>Freigeben</translation>
    </message>
    <message>
        <source>Compare numbers</source>
        <translation>Vergleichen</translation>
    </message>
    <message>
        <source>Trust new key</source>
        <translation>Schlüssel vertrauen</translation>
    </message>
    <message>
        <source>The name %1 now has a different key. They may have set Sotto up again, or this may be someone else. Nothing is sent until you decide.</source>
        <translation>Der Name %1 hat jetzt einen anderen Schlüssel. Vielleicht wurde Sotto neu eingerichtet, vielleicht ist es jemand anderes. Bis du entscheidest, wird nichts gesendet.</translation>
    </message>
    <message>
        <source>Send %1 a request. You can chat once they accept it.</source>
        <translation>Sende %1 eine Anfrage. Sobald sie angenommen ist, könnt ihr schreiben.</translation>
    </message>
    <message>
        <source>Waiting for %1 to accept your request.</source>
        <translation>Warten, bis %1 deine Anfrage annimmt.</translation>
    </message>
    <message>
        <source>%1 wants to chat with you.</source>
        <translation>%1 möchte mit dir schreiben.</translation>
    </message>
    <message>
        <source>You declined the request from %1.</source>
        <translation>Du hast die Anfrage von %1 abgelehnt.</translation>
    </message>
    <message>
        <source>%1 declined your request.</source>
        <translation>%1 hat deine Anfrage abgelehnt.</translation>
    </message>
    <message>
        <source>You blocked %1. They have not been told.</source>
        <translation>Du hast %1 blockiert. Die Person erfährt davon nichts.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ContactSheet</name>
    <message>
        <source>Contact info</source>
        <translation>Kontaktinfo</translation>
    </message>
    <message>
        <source>Fetching the safety number…</source>
        <translation>Sicherheitsnummer wird geholt…</translation>
    </message>
    <message>
        <source>Their safety number</source>
        <translation>Sicherheitsnummer der anderen Person</translation>
    </message>
    <message>
        <source>Paste their number to check it (optional)</source>
        <translation>Nummer des Gegenübers einfügen (optional)</translation>
    </message>
    <message>
        <source>Block</source>
        <translation>Blockieren</translation>
    </message>
    <message>
        <source>Unblock</source>
        <translation>Freigeben</translation>
    </message>
    <message>
        <source>Clear verification</source>
        <translation>Verifizierung aufheben</translation>
    </message>
    <message>
        <source>Mark as verified</source>
        <translation>Als verifiziert markieren</translation>
    </message>
    <message>
        <source>The safety number as a QR code</source>
        <translation>Die Sicherheitsnummer als QR-Code</translation>
    </message>
    <message>
        <source>Safety number</source>
        <translation>Sicherheitsnummer</translation>
    </message>
    <message>
        <source>Compare this with the number on their screen, in person or on a call. If both are the same, nobody else can read your chat.</source>
        <translation>Vergleiche sie mit der Nummer auf dem anderen Bildschirm, persönlich oder in einem Anruf. Sind beide gleich, kann niemand sonst euren Chat lesen.</translation>
    </message>
    <message>
        <source>No safety number yet</source>
        <translation>Noch keine Sicherheitsnummer</translation>
    </message>
    <message>
        <source>The key has changed. This is the new number.</source>
        <translation>Der Schlüssel hat sich geändert. Dies ist die neue Nummer.</translation>
    </message>
    <message>
        <source>Verified</source>
        <translation>Verifiziert</translation>
    </message>
    <message>
        <source>Not verified</source>
        <translation>Nicht verifiziert</translation>
    </message>
    <message>
        <source>Post-quantum encryption: %1.</source>
        <translation>Post-Quanten-Verschlüsselung: %1.</translation>
    </message>
    <message>
        <source>Vouch for them</source>
        <translation>Bürgen</translation>
    </message>
    <message>
        <source>Your team vouches for this key (%1)</source>
        <translation>Dein Team bürgt für diesen Schlüssel (%1)</translation>
    </message>
    <message>
        <source>Not in your team (%1)</source>
        <translation>Nicht in deinem Team (%1)</translation>
    </message>
    <message>
        <source>Make a colleague</source>
        <translation>Ins Team aufnehmen</translation>
    </message>
    <message>
        <source>Every colleague will take this key for %1&apos;s, and can be written to at once.</source>
        <translation>Alle im Team halten diesen Schlüssel dann für den von %1 und sind sofort erreichbar.</translation>
    </message>
    <message>
        <source>Vouch</source>
        <translation>Bürgen</translation>
    </message>
    <message>
        <source>Remove from the server</source>
        <translation>Vom Server entfernen</translation>
    </message>
    <message>
        <source>Remove a guest</source>
        <translation>Gast entfernen</translation>
    </message>
    <message>
        <source>%1 will be taken off the server for good, and gets nothing more. What they sent stays.</source>
        <translation>%1 wird endgültig vom Server entfernt und erhält nichts Neues mehr. Gesendetes bleibt erhalten.</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::DevicesSheet</name>
    <message>
        <source>Devices</source>
        <translation>Geräte</translation>
    </message>
    <message>
        <source>Link for the new device</source>
        <translation>Link für das neue Gerät</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Unlink</source>
        <translation>Entkoppeln</translation>
    </message>
    <message>
        <source>Link a device</source>
        <translation>Gerät koppeln</translation>
    </message>
    <message>
        <source>Device %1</source>
        <translation>Gerät %1</translation>
    </message>
    <message>
        <source>primary</source>
        <translation>Hauptgerät</translation>
    </message>
    <message>
        <source>this one</source>
        <translation>dieses</translation>
    </message>
    <message>
        <source>Use your primary device to link and unlink devices.</source>
        <translation>Kopple und entkopple Geräte auf deinem Hauptgerät.</translation>
    </message>
    <message>
        <source>Making a link…</source>
        <translation>Link wird erstellt…</translation>
    </message>
    <message>
        <source>The new device is linked.</source>
        <translation>Das neue Gerät ist gekoppelt.</translation>
    </message>
    <message>
        <source>Unlink a device</source>
        <translation>Gerät entkoppeln</translation>
    </message>
    <message>
        <source>Name of this device</source>
        <translation>Name dieses Geräts</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>Umbenennen</translation>
    </message>
    <message>
        <source>Waiting for the new device to fetch your history and come online…</source>
        <translation>Warten, bis das neue Gerät deinen Verlauf geladen hat und online ist…</translation>
    </message>
    <message>
        <source>last seen today, %1</source>
        <translation>zuletzt gesehen heute, %1</translation>
    </message>
    <message>
        <source>last seen %1</source>
        <translation>zuletzt gesehen am %1</translation>
    </message>
    <message>
        <source>last use unknown</source>
        <translation>letzte Nutzung unbekannt</translation>
    </message>
    <message>
        <source>%1 will get no new messages. What it has stays on it.</source>
        <translation>%1 erhält keine neuen Nachrichten mehr. Was es schon hat, bleibt darauf.</translation>
    </message>
    <message>
        <source>Paste this on the new device&apos;s welcome screen, and keep this dialog open. It works once, for an hour.</source>
        <translation>Füge dies auf der Startseite des neuen Geräts ein und lass diesen Dialog offen. Der Link gilt einmal, eine Stunde lang.</translation>
    </message>
    <message>
        <source>No</source>
        <translation>Nein</translation>
    </message>
    <message>
        <source>Yes, link it</source>
        <translation>Ja, verknüpfen</translation>
    </message>
    <message>
        <source>Does the new device show this code? If you link it, it can read all your chats.</source>
        <translation>Zeigt das neue Gerät diesen Code? Wenn du es verknüpfst, kann es alle deine Chats lesen.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::EmojiSheet</name>
    <message>
        <source>Emoji</source>
        <translation>Emoji</translation>
    </message>
    <message>
        <source>Search emoji</source>
        <translation>Emoji suchen</translation>
    </message>
    <message>
        <source>Search by English name</source>
        <translation>Nach englischem Namen suchen</translation>
    </message>
    <message>
        <source>No emoji has that name. Try a shorter word.</source>
        <translation>Kein Emoji heißt so. Versuche ein kürzeres Wort.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::EntryListSheet</name>
    <message>
        <source>Pinned messages</source>
        <translation>Angeheftete Nachrichten</translation>
    </message>
    <message>
        <source>Nothing is pinned.</source>
        <translation>Nichts ist angeheftet.</translation>
    </message>
    <message>
        <source>Mentions and threads</source>
        <translation>Erwähnungen und Threads</translation>
    </message>
    <message>
        <source>Mentions</source>
        <translation>Erwähnungen</translation>
    </message>
    <message>
        <source>Messages that mention you or reply to you gather here.</source>
        <translation>Hier sammeln sich Nachrichten, die dich erwähnen oder dir antworten.</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>Threads</translation>
    </message>
    <message>
        <source>Threads that you take part in or follow gather here.</source>
        <translation>Hier sammeln sich Threads, an denen du teilnimmst oder denen du folgst.</translation>
    </message>
    <message>
        <source>New</source>
        <translation>Neu</translation>
    </message>
    <message>
        <source>A disappearing message</source>
        <translation>Eine verschwindende Nachricht</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ExportSheet</name>
    <message>
        <source>Export the chat</source>
        <translation>Chat exportieren</translation>
    </message>
    <message>
        <source>The file is not encrypted: anyone who gets it can read it.</source>
        <translation>Die Datei ist nicht verschlüsselt: Wer sie bekommt, kann sie lesen.</translation>
    </message>
    <message>
        <source>Saved as %1</source>
        <translation>Gespeichert als %1</translation>
    </message>
</context>
<context>
    <name>sotto::gui::FileList</name>
    <message>
        <source>Files</source>
        <translation>Dateien</translation>
    </message>
    <message>
        <source>1 file</source>
        <translation>1 Datei</translation>
    </message>
    <message numerus="yes">
        <source>%n files</source>
        <translation>
            <numerusform>%n Datei</numerusform>
            <numerusform>%n Dateien</numerusform>
        </translation>
    </message>
    <message>
        <source>Unknown file</source>
        <translation>Unbekannte Datei</translation>
    </message>
    <message>
        <source>%1 (unfinished)</source>
        <translation>%1 (unvollständig)</translation>
    </message>
    <message>
        <source>No chat on this device</source>
        <translation>Kein Chat auf diesem Gerät</translation>
    </message>
    <message>
        <source>No files to show</source>
        <translation>Keine Dateien</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Formatting</name>
    <message>
        <source>Bold</source>
        <translation>Fett</translation>
    </message>
    <message>
        <source>Italic</source>
        <translation>Kursiv</translation>
    </message>
    <message>
        <source>Struck out</source>
        <translation>Durchgestrichen</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>Code</translation>
    </message>
    <message>
        <source>Spoiler</source>
        <translation>Spoiler</translation>
    </message>
    <message>
        <source>Link</source>
        <translation>Link</translation>
    </message>
    <message>
        <source>Quote</source>
        <translation>Zitat</translation>
    </message>
    <message>
        <source>List</source>
        <translation>Liste</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ForwardSheet</name>
    <message>
        <source>Forward to…</source>
        <translation>Weiterleiten an…</translation>
    </message>
    <message>
        <source>Search chats</source>
        <translation>Chats suchen</translation>
    </message>
    <message>
        <source>Chats</source>
        <translation>Chats</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>Weiterleiten</translation>
    </message>
    <message>
        <source>It goes without its author&apos;s name.</source>
        <translation>Wer es geschrieben hat, wird nicht genannt.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::GeneralSheet</name>
    <message>
        <source>General</source>
        <translation>Allgemein</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>Design</translation>
    </message>
    <message>
        <source>System</source>
        <translation>System</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>Hell</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>Dunkel</translation>
    </message>
    <message>
        <source>Text size</source>
        <translation>Schriftgröße</translation>
    </message>
    <message>
        <source>%1 px</source>
        <translation>%1 px</translation>
    </message>
    <message>
        <source>Notifications</source>
        <translation>Benachrichtigungen</translation>
    </message>
    <message>
        <source>Notify me of new messages</source>
        <translation>Bei neuen Nachrichten benachrichtigen</translation>
    </message>
    <message>
        <source>Show the sender and the text</source>
        <translation>Absender und Text anzeigen</translation>
    </message>
    <message>
        <source>Quiet hours</source>
        <translation>Ruhezeit</translation>
    </message>
    <message>
        <source>Quiet from</source>
        <translation>Ruhe ab</translation>
    </message>
    <message>
        <source>Quiet until</source>
        <translation>Ruhe bis</translation>
    </message>
    <message>
        <source>This computer</source>
        <translation>Dieser Computer</translation>
    </message>
    <message>
        <source>Check my spelling</source>
        <translation>Rechtschreibung prüfen</translation>
    </message>
    <message>
        <source>Start when I log in</source>
        <translation>Beim Anmelden starten</translation>
    </message>
    <message>
        <source>Stay in the tray when the window closes</source>
        <translation>Beim Schließen im Infobereich bleiben</translation>
    </message>
    <message>
        <source>Server</source>
        <translation>Server</translation>
    </message>
    <message>
        <source>Change…</source>
        <translation>Ändern…</translation>
    </message>
    <message>
        <source>Change the server&apos;s address</source>
        <translation>Adresse des Servers ändern</translation>
    </message>
    <message>
        <source>Proxy…</source>
        <translation>Proxy…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::GroupBar</name>
    <message>
        <source>Join</source>
        <translation>Beitreten</translation>
    </message>
    <message>
        <source>Decline</source>
        <translation>Ablehnen</translation>
    </message>
    <message>
        <source>You are not in this group any more.</source>
        <translation>Du bist nicht mehr in dieser Gruppe.</translation>
    </message>
    <message>
        <source>Someone who is not your contact added you to this room. Its info shows who is in it.</source>
        <translation>Jemand, der nicht dein Kontakt ist, hat dich zu diesem Raum hinzugefügt. Die Info zeigt, wer darin ist.</translation>
    </message>
    <message>
        <source>This room is archived.</source>
        <translation>Dieser Raum ist archiviert.</translation>
    </message>
    <message>
        <source>Only admins write in this room.</source>
        <translation>In diesem Raum schreiben nur Admins.</translation>
    </message>
    <message>
        <source>Join this room to write in it, and to get what is new.</source>
        <translation>Tritt diesem Raum bei, um darin zu schreiben und Neues zu erhalten.</translation>
    </message>
    <message>
        <source>You are not in this room any more.</source>
        <translation>Du bist nicht mehr in diesem Raum.</translation>
    </message>
    <message>
        <source>You were added to this group by someone who is not your contact, or from a device that has been replaced since. Its info shows who is in it.</source>
        <translation>Dich hat jemand zu dieser Gruppe hinzugefügt, der nicht dein Kontakt ist, oder ein Gerät, das inzwischen ersetzt wurde. Ihre Info zeigt, wer dabei ist.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::GroupSheet</name>
    <message>
        <source>Group info</source>
        <translation>Gruppeninfo</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>Titel</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>Umbenennen</translation>
    </message>
    <message>
        <source>Members</source>
        <translation>Mitglieder</translation>
    </message>
    <message>
        <source>Info</source>
        <translation>Info</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
    <message>
        <source>Leave</source>
        <translation>Verlassen</translation>
    </message>
    <message>
        <source>Add people</source>
        <translation>Personen hinzufügen</translation>
    </message>
    <message>
        <source>Remove a member</source>
        <translation>Mitglied entfernen</translation>
    </message>
    <message>
        <source>%1 will get no new messages from this group.</source>
        <translation>%1 erhält keine neuen Nachrichten aus dieser Gruppe mehr.</translation>
    </message>
    <message>
        <source>Leave the group</source>
        <translation>Gruppe verlassen</translation>
    </message>
    <message>
        <source>You keep the history. Only an admin can add you again.</source>
        <translation>Du behältst den Verlauf. Nur ein Admin kann dich wieder hinzufügen.</translation>
    </message>
    <message>
        <source>%1 · admin</source>
        <translation>%1 · Admin</translation>
    </message>
    <message>
        <source>Dismiss as admin</source>
        <translation>Adminrechte entziehen</translation>
    </message>
    <message>
        <source>Make admin</source>
        <translation>Zum Admin machen</translation>
    </message>
    <message>
        <source>Make owner</source>
        <translation>Übergeben</translation>
    </message>
    <message>
        <source>This group&apos;s owner is gone. Any member can carry it on.</source>
        <translation>Diese Gruppe hat keine Leitung mehr. Jedes Mitglied kann sie fortführen.</translation>
    </message>
    <message>
        <source>Carry on as a new group</source>
        <translation>Als neue Gruppe fortführen</translation>
    </message>
    <message>
        <source>Hand the group over</source>
        <translation>Gruppe übergeben</translation>
    </message>
    <message>
        <source>%1 will own this group, and alone appoint its admins. You stay an admin, and cannot take it back.</source>
        <translation>%1 leitet dann diese Gruppe und ernennt allein ihre Admins. Du bleibst Admin und kannst das nicht zurücknehmen.</translation>
    </message>
    <message>
        <source>Hand over</source>
        <translation>Übergeben</translation>
    </message>
    <message>
        <source>You will own a new group with this title and these members. Earlier messages stay in this one.</source>
        <translation>Du leitest dann eine neue Gruppe mit diesem Titel und diesen Mitgliedern. Frühere Nachrichten bleiben in dieser.</translation>
    </message>
    <message>
        <source>Start the group</source>
        <translation>Gruppe anlegen</translation>
    </message>
    <message>
        <source>%1 will own the group, unless you first make someone else its owner.</source>
        <translation>%1 übernimmt die Leitung, wenn du die Gruppe nicht vorher jemand anderem übergibst.</translation>
    </message>
    <message>
        <source>%1 · removed from the server</source>
        <translation>%1 · vom Server entfernt</translation>
    </message>
    <message>
        <source>%1 · owner</source>
        <translation>%1 · Leitung</translation>
    </message>
    <message>
        <source>Room info</source>
        <translation>Rauminfo</translation>
    </message>
    <message>
        <source>Settings…</source>
        <translation>Einstellungen…</translation>
    </message>
    <message>
        <source>%1 will be out of this room. As it is open, a colleague can still read it and join again.</source>
        <translation>%1 ist dann nicht mehr in diesem Raum. Da er offen ist, kann ihn jeder im Team weiter lesen und wieder beitreten.</translation>
    </message>
    <message>
        <source>%1 will get no new messages from this room.</source>
        <translation>%1 erhält keine neuen Nachrichten aus diesem Raum.</translation>
    </message>
    <message>
        <source>Hand the room over</source>
        <translation>Raum übergeben</translation>
    </message>
    <message>
        <source>%1 will own this room, and alone appoint its admins. You stay an admin, and cannot take it back.</source>
        <translation>Der Raum gehört dann %1, und nur diese Person ernennt seine Admins. Du bleibst Admin und kannst das nicht zurücknehmen.</translation>
    </message>
    <message>
        <source>You keep what you have of its history.</source>
        <translation>Was du von seinem Verlauf hast, behältst du.</translation>
    </message>
    <message>
        <source>%1 will own the room, unless you first make someone else its owner.</source>
        <translation>Der Raum geht an %1, wenn du ihn nicht vorher jemand anderem übergibst.</translation>
    </message>
    <message>
        <source>Leave the room</source>
        <translation>Raum verlassen</translation>
    </message>
    <message>
        <source>Open: every colleague can read this room, joined or not.</source>
        <translation>Offen: Jeder im Team kann diesen Raum lesen, auch ohne beizutreten.</translation>
    </message>
    <message>
        <source>Private: only its members can read this room.</source>
        <translation>Privat: Nur seine Mitglieder können diesen Raum lesen.</translation>
    </message>
    <message>
        <source>Only admins set the timer</source>
        <translation>Nur Admins stellen den Timer</translation>
    </message>
</context>
<context>
    <name>sotto::gui::HoverBar</name>
    <message>
        <source>React</source>
        <translation>Reagieren</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>Antworten</translation>
    </message>
    <message>
        <source>More</source>
        <translation>Mehr</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ImportSheet</name>
    <message>
        <source>Import from Slack</source>
        <translation>Aus Slack importieren</translation>
    </message>
    <message>
        <source>Imported rooms</source>
        <translation>Importierte Räume</translation>
    </message>
    <message>
        <source>Public channels become open rooms. If you close this, another import of the file goes on from here.</source>
        <translation>Öffentliche Channels werden zu offenen Räumen. Wenn du dies schließt, macht ein neuer Import der Datei hier weiter.</translation>
    </message>
    <message>
        <source>Imported: %1 · skipped: %2</source>
        <translation>Importiert: %1 · übersprungen: %2</translation>
    </message>
    <message>
        <source>%1 · left out: %2</source>
        <translation>%1 · ausgelassen: %2</translation>
    </message>
    <message>
        <source>The import is complete.</source>
        <translation>Der Import ist abgeschlossen.</translation>
    </message>
    <message>
        <source>The import is complete. Left out: %1.</source>
        <translation>Der Import ist abgeschlossen. Ausgelassen: %1.</translation>
    </message>
    <message>
        <source>private channels (%1)</source>
        <translation>private Channels (%1)</translation>
    </message>
    <message>
        <source>direct chats (%1)</source>
        <translation>Direktnachrichten (%1)</translation>
    </message>
    <message>
        <source>files (%1)</source>
        <translation>Dateien (%1)</translation>
    </message>
    <message>
        <source>pins (%1)</source>
        <translation>Pins (%1)</translation>
    </message>
    <message>
        <source>reactions (%1)</source>
        <translation>Reaktionen (%1)</translation>
    </message>
    <message>
        <source>Slack&apos;s notices (%1)</source>
        <translation>Hinweise von Slack (%1)</translation>
    </message>
    <message>
        <source>empty messages (%1)</source>
        <translation>leere Nachrichten (%1)</translation>
    </message>
    <message>
        <source>overlong messages (%1)</source>
        <translation>zu lange Nachrichten (%1)</translation>
    </message>
    <message>
        <source>unreadable parts (%1)</source>
        <translation>unlesbare Teile (%1)</translation>
    </message>
</context>
<context>
    <name>sotto::gui::IndexBanner</name>
    <message>
        <source>Preparing a faster search…</source>
        <translation>Eine schnellere Suche wird vorbereitet…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::InvitesSheet</name>
    <message>
        <source>Invite people</source>
        <translation>Einladen</translation>
    </message>
    <message>
        <source>Names or mail addresses, one a line</source>
        <translation>Namen oder Mailadressen, je eine Zeile</translation>
    </message>
    <message>
        <source>Make links</source>
        <translation>Links erzeugen</translation>
    </message>
    <message>
        <source>Copy all %1 links</source>
        <translation>Alle %1 Links kopieren</translation>
    </message>
    <message>
        <source>No free user name fits %1. Those links are listed for “anyone”, and ask for a name.</source>
        <translation>Kein freier Benutzername passt zu %1. Diese Links stehen ohne Namen in der Liste und fragen nach einem.</translation>
    </message>
    <message>
        <source>Links</source>
        <translation>Links</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Not used yet</source>
        <translation>Noch nicht benutzt</translation>
    </message>
    <message>
        <source>Revoke</source>
        <translation>Zurückziehen</translation>
    </message>
    <message>
        <source>Each link makes one colleague, within a week. Send it by a way that you trust. With no name, you get one link for anyone.</source>
        <translation>Jeder Link holt binnen einer Woche eine Person ins Team. Schick ihn auf einem Weg, dem du vertraust. Ohne Namen bekommst du einen Link für eine beliebige Person.</translation>
    </message>
    <message>
        <source>That is more than 500 people. Paste fewer at a time.</source>
        <translation>Das sind mehr als 500 Personen. Füge weniger auf einmal ein.</translation>
    </message>
    <message>
        <source>%1 · until %2</source>
        <translation>%1 · bis %2</translation>
    </message>
    <message>
        <source>anyone</source>
        <translation>beliebig</translation>
    </message>
</context>
<context>
    <name>sotto::gui::JoinScreen</name>
    <message>
        <source>Welcome to Sotto</source>
        <translation>Willkommen bei Sotto</translation>
    </message>
    <message>
        <source>Invite link</source>
        <translation>Einladungslink</translation>
    </message>
    <message>
        <source>Your name</source>
        <translation>Dein Name</translation>
    </message>
    <message>
        <source>Such as ana or ana.silva</source>
        <translation>Etwa ana oder ana.silva</translation>
    </message>
    <message>
        <source>Passphrase</source>
        <translation>Passphrase</translation>
    </message>
    <message>
        <source>Passphrase again</source>
        <translation>Passphrase wiederholen</translation>
    </message>
    <message>
        <source>Once more</source>
        <translation>Noch einmal</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>Beitreten</translation>
    </message>
    <message>
        <source>Restore a backup…</source>
        <translation>Sicherung wiederherstellen…</translation>
    </message>
    <message>
        <source>It protects your messages on this computer. Keep it safe: nobody can reset it for you.</source>
        <translation>Sie schützt deine Nachrichten auf diesem Computer. Bewahre sie gut auf: Niemand kann sie zurücksetzen.</translation>
    </message>
    <message>
        <source>The passphrases differ. Type the same one in both fields.</source>
        <translation>Die Passphrasen weichen ab. Gib in beide Felder dieselbe ein.</translation>
    </message>
    <message>
        <source>Finding your server…</source>
        <translation>Dein Server wird gesucht…</translation>
    </message>
    <message>
        <source>Making your keys…</source>
        <translation>Deine Schlüssel werden erzeugt…</translation>
    </message>
    <message>
        <source>Registering your name…</source>
        <translation>Dein Name wird registriert…</translation>
    </message>
    <message>
        <source>Proxy…</source>
        <translation>Proxy…</translation>
    </message>
    <message>
        <source>Confirm on your other device that it shows this code.</source>
        <translation>Bestätige auf deinem anderen Gerät, dass es diesen Code zeigt.</translation>
    </message>
    <message>
        <source>Use %1</source>
        <translation>%1 verwenden</translation>
    </message>
    <message>
        <source>Paste an invite, a link from your other device, or your recovery link.</source>
        <translation>Füge eine Einladung, einen Link deines anderen Geräts oder deinen Wiederherstellungslink ein.</translation>
    </message>
    <message>
        <source>A device was stolen: shut all others out</source>
        <translation>Gerät gestohlen: alle anderen aussperren</translation>
    </message>
    <message>
        <source>Take a backup from before</source>
        <translation>Sicherung von vor dem</translation>
    </message>
    <message>
        <source>Fetching your history…</source>
        <translation>Dein Verlauf wird geholt…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::JumpButtons</name>
    <message>
        <source>Jump to the latest message</source>
        <translation>Zur neuesten Nachricht springen</translation>
    </message>
    <message>
        <source>Jump to the first unread message</source>
        <translation>Zur ersten ungelesenen Nachricht springen</translation>
    </message>
    <message numerus="yes">
        <source>%n unread</source>
        <translation>
            <numerusform>%n ungelesen</numerusform>
            <numerusform>%n ungelesen</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>sotto::gui::KeychainSheet</name>
    <message>
        <source>Keychain</source>
        <translation>Schlüsselbund</translation>
    </message>
    <message>
        <source>Your passphrase</source>
        <translation>Deine Passphrase</translation>
    </message>
    <message>
        <source>Turn on</source>
        <translation>Einschalten</translation>
    </message>
    <message>
        <source>With the keychain, anyone who can use your desktop session can unlock Sotto without the passphrase.</source>
        <translation>Mit dem Schlüsselbund kann jeder, der deine Desktop-Sitzung nutzen kann, Sotto ohne Passphrase entsperren.</translation>
    </message>
    <message>
        <source>The keychain unlocks Sotto.</source>
        <translation>Der Schlüsselbund entsperrt Sotto.</translation>
    </message>
    <message>
        <source>Only the passphrase unlocks Sotto.</source>
        <translation>Nur die Passphrase entsperrt Sotto.</translation>
    </message>
    <message>
        <source>Turn off</source>
        <translation>Ausschalten</translation>
    </message>
    <message>
        <source>Waiting…</source>
        <translation>Warten…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::MainWindow</name>
    <message>
        <source>Another program, such as sotto-cli, has this profile open. Let it finish or stop it, then try again.</source>
        <translation>Ein anderes Programm, etwa sotto-cli, hat dieses Profil geöffnet. Warte, bis es fertig ist, oder beende es, und versuche es dann erneut.</translation>
    </message>
    <message>
        <source>This profile is in use</source>
        <translation>Dieses Profil wird benutzt</translation>
    </message>
    <message>
        <source>This profile cannot be opened</source>
        <translation>Dieses Profil lässt sich nicht öffnen</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>Erneut versuchen</translation>
    </message>
    <message>
        <source>Sotto</source>
        <translation>Sotto</translation>
    </message>
    <message>
        <source>%1 – Sotto</source>
        <translation>%1 – Sotto</translation>
    </message>
    <message>
        <source>(%1) %2</source>
        <translation>(%1) %2</translation>
    </message>
</context>
<context>
    <name>sotto::gui::MessageActions</name>
    <message>
        <source>Save…</source>
        <translation>Speichern…</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>Antworten</translation>
    </message>
    <message>
        <source>React</source>
        <translation>Reagieren</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>Bearbeiten</translation>
    </message>
    <message>
        <source>Delete for everyone…</source>
        <translation>Für alle löschen…</translation>
    </message>
    <message>
        <source>More…</source>
        <translation>Mehr…</translation>
    </message>
    <message>
        <source>Delete for everyone</source>
        <translation>Für alle löschen</translation>
    </message>
    <message>
        <source>The message is removed from everyone&apos;s devices. They may have read or copied it already.</source>
        <translation>Die Nachricht wird von allen Geräten entfernt. Sie wurde vielleicht schon gelesen oder kopiert.</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Löschen</translation>
    </message>
    <message>
        <source>Who has it…</source>
        <translation>Wer hat sie…</translation>
    </message>
    <message>
        <source>Reply in a thread</source>
        <translation>In einem Thread antworten</translation>
    </message>
    <message>
        <source>Unpin</source>
        <translation>Loslösen</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>Anheften</translation>
    </message>
    <message>
        <source>Forward…</source>
        <translation>Weiterleiten…</translation>
    </message>
    <message>
        <source>Select</source>
        <translation>Auswählen</translation>
    </message>
    <message>
        <source>Delete for me…</source>
        <translation>Für mich löschen…</translation>
    </message>
    <message>
        <source>Vote</source>
        <translation>Abstimmen</translation>
    </message>
    <message>
        <source>Delete for me</source>
        <translation>Für mich löschen</translation>
    </message>
    <message>
        <source>This is removed from all your devices. Everyone else keeps it.</source>
        <translation>Das wird von all deinen Geräten entfernt. Alle anderen behalten es.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Messenger</name>
    <message>
        <source>Welcome, %1</source>
        <translation>Willkommen, %1</translation>
    </message>
    <message>
        <source>Pick a chat, or start a new one.</source>
        <translation>Wähle einen Chat oder beginne einen neuen.</translation>
    </message>
    <message>
        <source>Start a chat</source>
        <translation>Chat beginnen</translation>
    </message>
    <message>
        <source>Search messages (Ctrl+F)</source>
        <translation>Nachrichten durchsuchen (Strg+F)</translation>
    </message>
    <message>
        <source>Sound</source>
        <translation>Ton</translation>
    </message>
    <message>
        <source>Team</source>
        <translation>Team</translation>
    </message>
    <message>
        <source>Recovery</source>
        <translation>Wiederherstellung</translation>
    </message>
    <message>
        <source>Invite a colleague</source>
        <translation>Jemanden ins Team einladen</translation>
    </message>
    <message>
        <source>Browse the rooms</source>
        <translation>Räume durchstöbern</translation>
    </message>
    <message>
        <source>Write yourself a note</source>
        <translation>Eine Notiz schreiben</translation>
    </message>
    <message>
        <source>See the keyboard shortcuts</source>
        <translation>Tastenkürzel ansehen</translation>
    </message>
    <message>
        <source>Media, files and links (Ctrl+Shift+D)</source>
        <translation>Medien, Dateien und Links (Strg+Umschalt+D)</translation>
    </message>
</context>
<context>
    <name>sotto::gui::NewDeviceBanner</name>
    <message>
        <source>Devices…</source>
        <translation>Geräte…</translation>
    </message>
    <message>
        <source>That was me</source>
        <translation>Das war ich</translation>
    </message>
    <message>
        <source>New on your account, and able to read all your chats: %1</source>
        <translation>Neu in deinem Konto und mit Zugriff auf alle deine Chats: %1</translation>
    </message>
</context>
<context>
    <name>sotto::gui::NoticeBanner</name>
    <message>
        <source>Dismiss</source>
        <translation>Schließen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Notifier</name>
    <message>
        <source>%1 is calling</source>
        <translation>%1 ruft an</translation>
    </message>
    <message>
        <source>Incoming call</source>
        <translation>Eingehender Anruf</translation>
    </message>
    <message>
        <source>Missed call from %1</source>
        <translation>Verpasster Anruf von %1</translation>
    </message>
    <message>
        <source>Missed call</source>
        <translation>Verpasster Anruf</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>New message</source>
        <translation>Neue Nachricht</translation>
    </message>
    <message>
        <source>Sotto</source>
        <translation>Sotto</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Öffnen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PassphraseSheet</name>
    <message>
        <source>Change the passphrase</source>
        <translation>Passphrase ändern</translation>
    </message>
    <message>
        <source>Current passphrase</source>
        <translation>Aktuelle Passphrase</translation>
    </message>
    <message>
        <source>New passphrase</source>
        <translation>Neue Passphrase</translation>
    </message>
    <message>
        <source>New passphrase again</source>
        <translation>Neue Passphrase wiederholen</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>Ändern</translation>
    </message>
    <message>
        <source>Backups that you have made keep the old passphrase.</source>
        <translation>Bisherige Sicherungen behalten die alte Passphrase.</translation>
    </message>
    <message>
        <source>The passphrases differ. Type the same one in both fields.</source>
        <translation>Die Passphrasen weichen ab. Gib in beide Felder dieselbe ein.</translation>
    </message>
    <message>
        <source>The passphrase has changed. The keychain could not be reached, so Sotto asks for the passphrase until you turn it on again.</source>
        <translation>Die Passphrase ist geändert. Der Schlüsselbund war nicht erreichbar, daher fragt Sotto nach der Passphrase, bis du ihn wieder einschaltest.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PeopleModel</name>
    <message>
        <source>online</source>
        <translation>online</translation>
    </message>
    <message>
        <source>offline</source>
        <translation>offline</translation>
    </message>
    <message>
        <source>%1, online</source>
        <translation>%1, online</translation>
    </message>
    <message>
        <source>%1, offline</source>
        <translation>%1, offline</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PickPeopleSheet</name>
    <message>
        <source>Add people</source>
        <translation>Personen hinzufügen</translation>
    </message>
    <message>
        <source>New group</source>
        <translation>Neue Gruppe</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>Titel</translation>
    </message>
    <message>
        <source>Search people</source>
        <translation>Personen suchen</translation>
    </message>
    <message>
        <source>People</source>
        <translation>Personen</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>Hinzufügen</translation>
    </message>
    <message>
        <source>Create</source>
        <translation>Erstellen</translation>
    </message>
    <message>
        <source>Nobody is chosen. Tick at least one person.</source>
        <translation>Niemand ist ausgewählt. Wähle mindestens eine Person.</translation>
    </message>
    <message>
        <source>New room</source>
        <translation>Neuer Raum</translation>
    </message>
    <message>
        <source>Open: every colleague can find it, read it and join</source>
        <translation>Offen: Jeder im Team kann ihn finden, lesen und beitreten</translation>
    </message>
    <message>
        <source>A room keeps its history for newcomers, so a stolen key opens all of it. For a source, use a group.</source>
        <translation>Ein Raum bewahrt seinen Verlauf für Neue auf; ein gestohlener Schlüssel öffnet daher alles. Nimm für eine Quelle eine Gruppe.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PictureSheet</name>
    <message>
        <source>Picture</source>
        <translation>Bild</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>Speichern…</translation>
    </message>
    <message>
        <source>This picture cannot be shown. You can still try to save it.</source>
        <translation>Dieses Bild lässt sich nicht anzeigen. Du kannst trotzdem versuchen, es zu speichern.</translation>
    </message>
    <message>
        <source>Previous picture</source>
        <translation>Voriges Bild</translation>
    </message>
    <message>
        <source>Next picture</source>
        <translation>Nächstes Bild</translation>
    </message>
    <message>
        <source>Zoom out (-)</source>
        <translation>Verkleinern (-)</translation>
    </message>
    <message>
        <source>Zoom in (+)</source>
        <translation>Vergrößern (+)</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PinnedBar</name>
    <message>
        <source>%1 pinned</source>
        <translation>%1 angeheftet</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PollSheet</name>
    <message>
        <source>New poll</source>
        <translation>Neue Umfrage</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>Senden</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>Frage</translation>
    </message>
    <message>
        <source>Allow several answers</source>
        <translation>Mehrere Antworten erlauben</translation>
    </message>
    <message>
        <source>Everyone in the chat sees who votes for what.</source>
        <translation>Alle im Chat sehen, wer wofür stimmt.</translation>
    </message>
    <message>
        <source>Option %1</source>
        <translation>Antwort %1</translation>
    </message>
</context>
<context>
    <name>sotto::gui::PrivacySheet</name>
    <message>
        <source>Privacy</source>
        <translation>Privatsphäre</translation>
    </message>
    <message>
        <source>Tell others</source>
        <translation>Anderen mitteilen</translation>
    </message>
    <message>
        <source>When their messages reach me</source>
        <translation>Wenn ihre Nachrichten ankommen</translation>
    </message>
    <message>
        <source>When I have read them</source>
        <translation>Wenn ich sie gelesen habe</translation>
    </message>
    <message>
        <source>When I am typing</source>
        <translation>Wenn ich tippe</translation>
    </message>
    <message>
        <source>Passphrase</source>
        <translation>Passphrase</translation>
    </message>
    <message>
        <source>Change the passphrase…</source>
        <translation>Passphrase ändern…</translation>
    </message>
    <message>
        <source>Keychain…</source>
        <translation>Schlüsselbund…</translation>
    </message>
    <message>
        <source>Lock when I have not used Sotto for</source>
        <translation>Sperren, wenn ich Sotto so lange nicht benutze</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>Nie</translation>
    </message>
    <message>
        <source>Also when the screen locks</source>
        <translation>Auch wenn der Bildschirm gesperrt wird</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ProblemBanner</name>
    <message>
        <source>Dismiss</source>
        <translation>Ausblenden</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ProfileSheet</name>
    <message>
        <source>Profile</source>
        <translation>Profil</translation>
    </message>
    <message>
        <source>Choose a picture…</source>
        <translation>Bild wählen…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
    <message>
        <source>Display name</source>
        <translation>Anzeigename</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Speichern</translation>
    </message>
    <message>
        <source>Your contacts see these beside your user name, %1.</source>
        <translation>Deine Kontakte sehen dies neben deinem Benutzernamen %1.</translation>
    </message>
    <message>
        <source>Choose a picture</source>
        <translation>Bild wählen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ProxySheet</name>
    <message>
        <source>Proxy</source>
        <translation>Proxy</translation>
    </message>
    <message>
        <source>System</source>
        <translation>System</translation>
    </message>
    <message>
        <source>None</source>
        <translation>Keiner</translation>
    </message>
    <message>
        <source>This one</source>
        <translation>Dieser</translation>
    </message>
    <message>
        <source>The proxy&apos;s address</source>
        <translation>Adresse des Proxys</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Speichern</translation>
    </message>
    <message>
        <source>A SOCKS5 or HTTP proxy, such as Tor, carries all that Sotto sends, calls included. While it is down, Sotto stays offline.</source>
        <translation>Ein SOCKS5- oder HTTP-Proxy wie Tor überträgt alles, was Sotto sendet, auch Anrufe. Solange er ausfällt, bleibt Sotto offline.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ReadersSheet</name>
    <message>
        <source>Who has this message</source>
        <translation>Wer diese Nachricht hat</translation>
    </message>
    <message>
        <source>Readers</source>
        <translation>Leser</translation>
    </message>
    <message>
        <source>Someone who has turned receipts off is not listed.</source>
        <translation>Wer Bestätigungen ausgeschaltet hat, wird nicht aufgeführt.</translation>
    </message>
    <message>
        <source>%1 · %2</source>
        <translation>%1 · %2</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RecordingBar</name>
    <message>
        <source>Discard (Esc)</source>
        <translation>Verwerfen (Esc)</translation>
    </message>
    <message>
        <source>Send the voice note (Enter)</source>
        <translation>Sprachnachricht senden (Eingabe)</translation>
    </message>
    <message>
        <source>Loudness</source>
        <translation>Lautstärke</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RecoveryBanner</name>
    <message>
        <source>Get a recovery link</source>
        <translation>Link erstellen</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>Später</translation>
    </message>
    <message>
        <source>If you lose this computer, you lose your account.</source>
        <translation>Verlierst du diesen Computer, verlierst du dein Konto.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RecoveryLinkSheet</name>
    <message>
        <source>Your recovery link</source>
        <translation>Dein Wiederherstellungslink</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>Speichern…</translation>
    </message>
    <message>
        <source>Page to print…</source>
        <translation>Druckseite…</translation>
    </message>
    <message>
        <source>The link&apos;s last six characters</source>
        <translation>Die letzten sechs Zeichen des Links</translation>
    </message>
    <message>
        <source>Show it again</source>
        <translation>Noch einmal zeigen</translation>
    </message>
    <message>
        <source>I have kept it</source>
        <translation>Ich habe ihn verwahrt</translation>
    </message>
    <message>
        <source>Confirm</source>
        <translation>Bestätigen</translation>
    </message>
    <message>
        <source>Whoever has this link can become you and read your history. Keep it on paper or in a password manager, and not on this computer. Sotto cannot show it again.</source>
        <translation>Wer diesen Link hat, kann dein Konto übernehmen und deinen Verlauf lesen. Verwahre ihn auf Papier oder in einem Passwortmanager, nicht auf diesem Computer. Sotto kann ihn nicht noch einmal zeigen.</translation>
    </message>
    <message>
        <source>Look at the copy that you kept, and type its last six characters.</source>
        <translation>Sieh auf deiner Kopie nach und tippe ihre letzten sechs Zeichen ein.</translation>
    </message>
    <message>
        <source>Storing your first backup…</source>
        <translation>Deine erste Sicherung wird abgelegt…</translation>
    </message>
    <message>
        <source>Your Sotto recovery link. To get your account back, paste it on Sotto&apos;s welcome screen. Show it to nobody.</source>
        <translation>Dein Wiederherstellungslink für Sotto. Um dein Konto zurückzubekommen, füge ihn auf Sottos Startseite ein. Zeige ihn niemandem.</translation>
    </message>
    <message>
        <source>That is not how the link ends. Capital letters count.</source>
        <translation>So endet der Link nicht. Achte auf Großbuchstaben.</translation>
    </message>
    <message>
        <source>This link does not work yet</source>
        <translation>Dieser Link gilt noch nicht</translation>
    </message>
    <message>
        <source>It works once you have chosen “I have kept it” and typed its end. If you stop now, any copy of it is useless.</source>
        <translation>Er gilt erst, wenn du bestätigt hast, dass du ihn verwahrt hast, und sein Ende eingetippt hast. Wenn du jetzt aufhörst, ist jede Kopie davon wertlos.</translation>
    </message>
    <message>
        <source>Discard the link</source>
        <translation>Link verwerfen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RecoverySheet</name>
    <message>
        <source>Recovery</source>
        <translation>Wiederherstellung</translation>
    </message>
    <message>
        <source>Your recovery link</source>
        <translation>Dein Wiederherstellungslink</translation>
    </message>
    <message>
        <source>Paste your recovery link</source>
        <translation>Wiederherstellungslink einfügen</translation>
    </message>
    <message>
        <source>I lost the link</source>
        <translation>Link verloren</translation>
    </message>
    <message>
        <source>A device was stolen</source>
        <translation>Gerät gestohlen</translation>
    </message>
    <message>
        <source>A recovery link brings your account and history back when every device is gone, and shuts a thief out. With one, an encrypted backup goes to the server each day.</source>
        <translation>Ein Wiederherstellungslink bringt Konto und Verlauf zurück, wenn alle Geräte weg sind, und sperrt einen Dieb aus. Mit ihm geht täglich eine verschlüsselte Sicherung an den Server.</translation>
    </message>
    <message>
        <source>Replace your key</source>
        <translation>Deinen Schlüssel ersetzen</translation>
    </message>
    <message>
        <source>Every other device of yours is shut out, and your backup files stop working. Your safety numbers stay.</source>
        <translation>Alle deine anderen Geräte werden ausgesperrt, und deine Sicherungsdateien gelten nicht mehr. Deine Sicherheitsnummern bleiben.</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>Ersetzen</translation>
    </message>
    <message>
        <source>You have no recovery link.</source>
        <translation>Du hast keinen Wiederherstellungslink.</translation>
    </message>
    <message>
        <source>You have no recovery link. Make one on your primary device.</source>
        <translation>Du hast keinen Wiederherstellungslink. Erstelle ihn auf deinem Hauptgerät.</translation>
    </message>
    <message>
        <source>You have a recovery link.</source>
        <translation>Du hast einen Wiederherstellungslink.</translation>
    </message>
    <message>
        <source>You have a recovery link. Last backup: %1, %2</source>
        <translation>Du hast einen Wiederherstellungslink. Letzte Sicherung: %1, %2</translation>
    </message>
    <message>
        <source>Check the link</source>
        <translation>Link prüfen</translation>
    </message>
    <message>
        <source>Make this the primary</source>
        <translation>Zum Hauptgerät machen</translation>
    </message>
    <message>
        <source>Replace the link</source>
        <translation>Link ersetzen</translation>
    </message>
    <message>
        <source>Make a recovery link</source>
        <translation>Wiederherstellungslink erstellen</translation>
    </message>
    <message>
        <source>Your key is replaced, and this is your only device.</source>
        <translation>Dein Schlüssel ist ersetzt, und dies ist dein einziges Gerät.</translation>
    </message>
    <message>
        <source>The link works, and this is your primary device.</source>
        <translation>Der Link funktioniert, und dies ist dein Hauptgerät.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RestoreSheet</name>
    <message>
        <source>Restore a backup</source>
        <translation>Sicherung wiederherstellen</translation>
    </message>
    <message>
        <source>Backup file</source>
        <translation>Sicherungsdatei</translation>
    </message>
    <message>
        <source>The backup&apos;s passphrase</source>
        <translation>Passphrase der Sicherung</translation>
    </message>
    <message>
        <source>Server address</source>
        <translation>Serveradresse</translation>
    </message>
    <message>
        <source>Server address, only if it has changed</source>
        <translation>Serveradresse, nur falls sie sich geändert hat</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>Wiederherstellen</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>Durchsuchen…</translation>
    </message>
    <message>
        <source>This computer takes the place of your old primary device, which stops working.</source>
        <translation>Dieser Computer ersetzt dein altes Hauptgerät, das danach nicht mehr funktioniert.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RoomSettingsSheet</name>
    <message>
        <source>Room settings</source>
        <translation>Raumeinstellungen</translation>
    </message>
    <message>
        <source>Choose a picture…</source>
        <translation>Bild wählen…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
    <message>
        <source>Topic</source>
        <translation>Thema</translation>
    </message>
    <message>
        <source>Set</source>
        <translation>Festlegen</translation>
    </message>
    <message>
        <source>Announcements: only admins write</source>
        <translation>Ankündigungen: Nur Admins schreiben</translation>
    </message>
    <message>
        <source>Only admins can mention @all</source>
        <translation>Nur Admins können @all erwähnen</translation>
    </message>
    <message>
        <source>Every new colleague starts here</source>
        <translation>Wer neu im Team ist, beginnt hier</translation>
    </message>
    <message>
        <source>Archived: nobody writes</source>
        <translation>Archiviert: Niemand schreibt</translation>
    </message>
    <message>
        <source>Choose a picture</source>
        <translation>Bild wählen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RoomsSheet</name>
    <message>
        <source>Rooms</source>
        <translation>Räume</translation>
    </message>
    <message>
        <source>Search open rooms</source>
        <translation>Offene Räume suchen</translation>
    </message>
    <message>
        <source>Open rooms</source>
        <translation>Offene Räume</translation>
    </message>
    <message>
        <source>Look in</source>
        <translation>Hineinsehen</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>Beitreten</translation>
    </message>
    <message>
        <source>New room…</source>
        <translation>Neuer Raum…</translation>
    </message>
    <message>
        <source>Import from Slack…</source>
        <translation>Aus Slack importieren…</translation>
    </message>
    <message>
        <source>Choose Slack&apos;s export</source>
        <translation>Slack-Export wählen</translation>
    </message>
    <message>
        <source>Looking for rooms…</source>
        <translation>Räume werden gesucht…</translation>
    </message>
    <message>
        <source>The open rooms appear here once you are online.</source>
        <translation>Die offenen Räume erscheinen hier, sobald du online bist.</translation>
    </message>
    <message>
        <source>1 member</source>
        <translation>1 Mitglied</translation>
    </message>
    <message numerus="yes">
        <source>%n members</source>
        <translation>
            <numerusform>%n Mitglied</numerusform>
            <numerusform>%n Mitglieder</numerusform>
        </translation>
    </message>
    <message>
        <source>archived</source>
        <translation>archiviert</translation>
    </message>
    <message>
        <source>There is no open room that you are not in.</source>
        <translation>Es gibt keinen offenen Raum, in dem du nicht bist.</translation>
    </message>
    <message>
        <source>No open room matches.</source>
        <translation>Kein offener Raum passt.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::RowDelegate</name>
    <message>
        <source>Draft:</source>
        <translation>Entwurf:</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SearchModel</name>
    <message>
        <source>You:</source>
        <translation>Du:</translation>
    </message>
    <message>
        <source>%1:</source>
        <translation>%1:</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SearchSheet</name>
    <message>
        <source>Search messages</source>
        <translation>Nachrichten durchsuchen</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>Ergebnisse</translation>
    </message>
    <message>
        <source>This chat</source>
        <translation>Dieser Chat</translation>
    </message>
    <message>
        <source>All chats</source>
        <translation>Alle Chats</translation>
    </message>
    <message>
        <source>Type any part of a message</source>
        <translation>Gib einen Teil einer Nachricht ein</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>Wird gesucht…</translation>
    </message>
    <message>
        <source>Nothing found</source>
        <translation>Nichts gefunden</translation>
    </message>
    <message>
        <source>Try fewer words, or a part of a word.</source>
        <translation>Versuche weniger Wörter oder einen Wortteil.</translation>
    </message>
    <message>
        <source>Filters</source>
        <translation>Filter</translation>
    </message>
    <message>
        <source>From</source>
        <translation>Von</translation>
    </message>
    <message>
        <source>In the last week</source>
        <translation>In der letzten Woche</translation>
    </message>
    <message>
        <source>In the last month</source>
        <translation>Im letzten Monat</translation>
    </message>
    <message>
        <source>Over a year ago</source>
        <translation>Vor über einem Jahr</translation>
    </message>
    <message>
        <source>With a file</source>
        <translation>Mit einer Datei</translation>
    </message>
    <message>
        <source>With a link</source>
        <translation>Mit einem Link</translation>
    </message>
    <message>
        <source>Words count in any order, and a phrase goes in quotation marks. Case and accents do not matter.</source>
        <translation>Wörter zählen in jeder Reihenfolge, eine Wortfolge steht in Anführungszeichen. Großschreibung und Akzente spielen keine Rolle.</translation>
    </message>
    <message>
        <source>A filter is unfinished</source>
        <translation>Ein Filter ist unvollständig</translation>
    </message>
    <message>
        <source>Write it like after:2026-01-31 or has:file.</source>
        <translation>Schreibe ihn wie after:2026-01-31 oder has:file.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SelectionBar</name>
    <message>
        <source>Cancel (Esc)</source>
        <translation>Abbrechen (Esc)</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Kopieren</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>Weiterleiten</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Löschen</translation>
    </message>
    <message numerus="yes">
        <source>%n selected</source>
        <translation>
            <numerusform>%n ausgewählt</numerusform>
            <numerusform>%n ausgewählt</numerusform>
        </translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SendSheet</name>
    <message>
        <source>Send files</source>
        <translation>Dateien senden</translation>
    </message>
    <message numerus="yes">
        <source>%n files</source>
        <translation>
            <numerusform>%n Datei</numerusform>
            <numerusform>%n Dateien</numerusform>
        </translation>
    </message>
    <message>
        <source>Pictures go without their place, author and camera.</source>
        <translation>Bilder werden ohne Ort, Urheber und Kamera gesendet.</translation>
    </message>
    <message>
        <source>Send the originals, with all of that</source>
        <translation>Originale mit all diesen Angaben senden</translation>
    </message>
    <message>
        <source>Other files go as they are. A video or a document can tell where it was made, and by whom.</source>
        <translation>Andere Dateien werden unverändert gesendet. Ein Video oder Dokument kann verraten, wo und von wem es erstellt wurde.</translation>
    </message>
    <message>
        <source>Caption</source>
        <translation>Bildunterschrift</translation>
    </message>
    <message>
        <source>Add a caption…</source>
        <translation>Text hinzufügen…</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>Senden</translation>
    </message>
    <message>
        <source>Send %1 to %2?</source>
        <translation>%1 an %2 senden?</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SettingsSheet</name>
    <message>
        <source>Settings</source>
        <translation>Einstellungen</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>Profil</translation>
    </message>
    <message>
        <source>Privacy</source>
        <translation>Privatsphäre</translation>
    </message>
    <message>
        <source>Devices</source>
        <translation>Geräte</translation>
    </message>
    <message>
        <source>Backup</source>
        <translation>Sicherung</translation>
    </message>
    <message>
        <source>Storage</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>General</source>
        <translation>Allgemein</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SharedSheet</name>
    <message>
        <source>Shared in this chat</source>
        <translation>In diesem Chat geteilt</translation>
    </message>
    <message>
        <source>Files and links</source>
        <translation>Dateien und Links</translation>
    </message>
    <message>
        <source>Pictures and videos</source>
        <translation>Bilder und Videos</translation>
    </message>
    <message>
        <source>Media</source>
        <translation>Medien</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>Dateien</translation>
    </message>
    <message>
        <source>Links</source>
        <translation>Links</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>Wird gesucht…</translation>
    </message>
    <message>
        <source>Nothing here yet</source>
        <translation>Hier ist noch nichts</translation>
    </message>
    <message>
        <source>What is sent in this chat gathers here.</source>
        <translation>Was in diesem Chat gesendet wird, sammelt sich hier.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Sheet</name>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Schließen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ShortcutsSheet</name>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>Tastenkürzel</translation>
    </message>
    <message>
        <source>Getting around</source>
        <translation>Navigation</translation>
    </message>
    <message>
        <source>Switch chats</source>
        <translation>Chat wechseln</translation>
    </message>
    <message>
        <source>Find people</source>
        <translation>Leute finden</translation>
    </message>
    <message>
        <source>Previous chat</source>
        <translation>Voriger Chat</translation>
    </message>
    <message>
        <source>Next chat</source>
        <translation>Nächster Chat</translation>
    </message>
    <message>
        <source>New group</source>
        <translation>Neue Gruppe</translation>
    </message>
    <message>
        <source>Rooms</source>
        <translation>Räume</translation>
    </message>
    <message>
        <source>Notes to self</source>
        <translation>Notizen</translation>
    </message>
    <message>
        <source>Mentions and threads</source>
        <translation>Erwähnungen und Threads</translation>
    </message>
    <message>
        <source>Search all chats</source>
        <translation>Alle Chats durchsuchen</translation>
    </message>
    <message>
        <source>In a chat</source>
        <translation>In einem Chat</translation>
    </message>
    <message>
        <source>Search this chat</source>
        <translation>Diesen Chat durchsuchen</translation>
    </message>
    <message>
        <source>Media, files and links</source>
        <translation>Medien, Dateien und Links</translation>
    </message>
    <message>
        <source>Send files</source>
        <translation>Dateien senden</translation>
    </message>
    <message>
        <source>Emoji</source>
        <translation>Emoji</translation>
    </message>
    <message>
        <source>Record a voice note</source>
        <translation>Sprachnachricht aufnehmen</translation>
    </message>
    <message>
        <source>New line</source>
        <translation>Neue Zeile</translation>
    </message>
    <message>
        <source>Edit your last message</source>
        <translation>Letzte Nachricht bearbeiten</translation>
    </message>
    <message>
        <source>Answer a call</source>
        <translation>Anruf annehmen</translation>
    </message>
    <message>
        <source>Mute in a call</source>
        <translation>Im Anruf stummschalten</translation>
    </message>
    <message>
        <source>On a message, after Shift+Tab and the arrows</source>
        <translation>Auf einer Nachricht, nach Umschalt+Tab und den Pfeiltasten</translation>
    </message>
    <message>
        <source>Open or play</source>
        <translation>Öffnen oder abspielen</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>Antworten</translation>
    </message>
    <message>
        <source>Select</source>
        <translation>Auswählen</translation>
    </message>
    <message>
        <source>All actions</source>
        <translation>Alle Aktionen</translation>
    </message>
    <message>
        <source>Formatting what is selected</source>
        <translation>Markiertes formatieren</translation>
    </message>
    <message>
        <source>The window</source>
        <translation>Das Fenster</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Einstellungen</translation>
    </message>
    <message>
        <source>Larger text</source>
        <translation>Größere Schrift</translation>
    </message>
    <message>
        <source>Smaller text</source>
        <translation>Kleinere Schrift</translation>
    </message>
    <message>
        <source>Lock</source>
        <translation>Sperren</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Beenden</translation>
    </message>
    <message>
        <source>Camera in a call</source>
        <translation>Kamera im Anruf</translation>
    </message>
    <message>
        <source>Info, while nothing is written</source>
        <translation>Info, solange nichts geschrieben ist</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Sidebar</name>
    <message>
        <source>Search</source>
        <translation>Suchen</translation>
    </message>
    <message>
        <source>Chats</source>
        <translation>Chats</translation>
    </message>
    <message>
        <source>People</source>
        <translation>Personen</translation>
    </message>
    <message>
        <source>Archived</source>
        <translation>Archiv</translation>
    </message>
    <message>
        <source>Looking for people…</source>
        <translation>Personen werden gesucht…</translation>
    </message>
    <message>
        <source>New group (Ctrl+G)</source>
        <translation>Neue Gruppe (Strg+G)</translation>
    </message>
    <message>
        <source>Search people</source>
        <translation>Personen suchen</translation>
    </message>
    <message>
        <source>Search chats</source>
        <translation>Chats suchen</translation>
    </message>
    <message>
        <source>No chats yet</source>
        <translation>Noch keine Chats</translation>
    </message>
    <message>
        <source>Start by finding a colleague.</source>
        <translation>Suche zuerst jemanden aus deinem Team.</translation>
    </message>
    <message>
        <source>Find people</source>
        <translation>Personen finden</translation>
    </message>
    <message>
        <source>No chats found</source>
        <translation>Keine Chats gefunden</translation>
    </message>
    <message>
        <source>Look for this name on the server.</source>
        <translation>Suche diesen Namen auf dem Server.</translation>
    </message>
    <message>
        <source>Not connected</source>
        <translation>Nicht verbunden</translation>
    </message>
    <message>
        <source>The people on your server appear here once you are online.</source>
        <translation>Die Personen auf deinem Server erscheinen hier, sobald du online bist.</translation>
    </message>
    <message>
        <source>No list of people</source>
        <translation>Keine Personenliste</translation>
    </message>
    <message>
        <source>You are the first here</source>
        <translation>Außer dir ist noch niemand hier</translation>
    </message>
    <message>
        <source>Ask your admin to invite your colleagues.</source>
        <translation>Bitte deinen Admin, dein Team einzuladen.</translation>
    </message>
    <message>
        <source>Nobody found</source>
        <translation>Niemand gefunden</translation>
    </message>
    <message>
        <source>Check the spelling, or try a part of the name.</source>
        <translation>Prüfe die Schreibweise oder versuche einen Teil des Namens.</translation>
    </message>
    <message>
        <source>Rooms (Ctrl+Shift+R)</source>
        <translation>Räume (Strg+Umschalt+R)</translation>
    </message>
    <message>
        <source>Mentions and threads (Ctrl+T)</source>
        <translation>Erwähnungen und Threads (Strg+T)</translation>
    </message>
    <message>
        <source>Who are you looking for?</source>
        <translation>Wen suchst du?</translation>
    </message>
    <message>
        <source>As a guest, you find someone by their whole user name.</source>
        <translation>Als Gast findest du jemanden über den vollständigen Benutzernamen.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::SoundSheet</name>
    <message>
        <source>Sound</source>
        <translation>Ton</translation>
    </message>
    <message>
        <source>Microphone</source>
        <translation>Mikrofon</translation>
    </message>
    <message>
        <source>Loudspeaker</source>
        <translation>Lautsprecher</translation>
    </message>
    <message>
        <source>Push to talk: be heard only while holding %1</source>
        <translation>Sprechtaste: nur hörbar, solange %1 gedrückt ist</translation>
    </message>
    <message>
        <source>System default</source>
        <translation>Systemvorgabe</translation>
    </message>
    <message>
        <source>Unplugged; using the default</source>
        <translation>Nicht angeschlossen; die Vorgabe wird benutzt</translation>
    </message>
    <message>
        <source>Microphone level</source>
        <translation>Mikrofonpegel</translation>
    </message>
    <message>
        <source>The microphone is open, and shows its level, only in a call.</source>
        <translation>Das Mikrofon ist nur während eines Anrufs offen und zeigt nur dann seinen Pegel.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::StorageBanner</name>
    <message>
        <source>Storage…</source>
        <translation>Speicher…</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Ausblenden</translation>
    </message>
    <message>
        <source>This computer is short of space, so files wait on the server.</source>
        <translation>Auf diesem Computer ist wenig Platz, daher warten Dateien auf dem Server.</translation>
    </message>
    <message>
        <source>The server has lost %1, and this computer has no copy. Send it again.</source>
        <translation>Der Server hat %1 verloren, und dieser Computer hat keine Kopie. Sende die Datei noch einmal.</translation>
    </message>
</context>
<context>
    <name>sotto::gui::StorageSheet</name>
    <message>
        <source>Storage</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>On the server</source>
        <translation>Auf dem Server</translation>
    </message>
    <message>
        <source>On this computer</source>
        <translation>Auf diesem Computer</translation>
    </message>
    <message>
        <source>Group by chat</source>
        <translation>Nach Chat ordnen</translation>
    </message>
    <message>
        <source>Quota in use</source>
        <translation>Belegtes Kontingent</translation>
    </message>
    <message>
        <source>Fetch files automatically, up to</source>
        <translation>Dateien automatisch laden, bis zu</translation>
    </message>
    <message>
        <source>None</source>
        <translation>Keine</translation>
    </message>
    <message>
        <source>Counting…</source>
        <translation>Wird gezählt…</translation>
    </message>
    <message>
        <source>The server has not answered</source>
        <translation>Der Server hat nicht geantwortet</translation>
    </message>
    <message>
        <source>Your files appear here once you are online.</source>
        <translation>Deine Dateien erscheinen hier, sobald du online bist.</translation>
    </message>
    <message>
        <source>%1 of your %2 in use</source>
        <translation>%1 von %2 belegt</translation>
    </message>
    <message>
        <source>A file that you send stays on the server for as long as its message.</source>
        <translation>Eine Datei, die du sendest, bleibt so lange auf dem Server wie ihre Nachricht.</translation>
    </message>
    <message>
        <source>Your admin keeps a file on the server for %1.</source>
        <translation>Dein Admin bewahrt eine Datei %1 lang auf dem Server auf.</translation>
    </message>
    <message>
        <source>%1 on this computer</source>
        <translation>%1 auf diesem Computer</translation>
    </message>
    <message>
        <source>These encrypted copies open offline, and go into backups and to new devices.</source>
        <translation>Diese verschlüsselten Kopien öffnen sich offline und kommen in Sicherungen und auf neue Geräte.</translation>
    </message>
    <message>
        <source>Tick files to free</source>
        <translation>Dateien ankreuzen</translation>
    </message>
    <message>
        <source>Free %1…</source>
        <translation>%1 freigeben…</translation>
    </message>
    <message>
        <source>Delete from the server</source>
        <translation>Vom Server löschen</translation>
    </message>
    <message>
        <source>This frees %1 of your quota. The messages stay, and so do the copies that devices have. Anyone who has not fetched one of these files yet can no longer get it.</source>
        <translation>Das gibt %1 deines Kontingents frei. Die Nachrichten bleiben, ebenso die Kopien auf den Geräten. Wer eine dieser Dateien noch nicht geladen hat, bekommt sie nicht mehr.</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Löschen</translation>
    </message>
    <message>
        <source>This frees %1. The messages stay, and you can save each file again for as long as the server has it.</source>
        <translation>Das gibt %1 frei. Die Nachrichten bleiben, und du kannst jede Datei wieder speichern, solange der Server sie hat.</translation>
    </message>
    <message numerus="yes">
        <source>%n of these files</source>
        <translation>
            <numerusform>%n dieser Dateien</numerusform>
            <numerusform>%n dieser Dateien</numerusform>
        </translation>
    </message>
    <message>
        <source>The server no longer has %1, which you will lose for good.</source>
        <translation>Der Server hat %1 nicht mehr; der Verlust ist endgültig.</translation>
    </message>
    <message>
        <source>Remove from this computer</source>
        <translation>Von diesem Computer entfernen</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::StrengthMeter</name>
    <message>
        <source>Strength of the passphrase</source>
        <translation>Stärke der Passphrase</translation>
    </message>
    <message>
        <source>Too weak</source>
        <translation>Zu schwach</translation>
    </message>
    <message>
        <source>Fair</source>
        <translation>Mittel</translation>
    </message>
    <message>
        <source>Strong</source>
        <translation>Stark</translation>
    </message>
</context>
<context>
    <name>sotto::gui::TeamSheet</name>
    <message>
        <source>Team</source>
        <translation>Team</translation>
    </message>
    <message>
        <source>Name of your team</source>
        <translation>Name deines Teams</translation>
    </message>
    <message>
        <source>Found the team</source>
        <translation>Team gründen</translation>
    </message>
    <message>
        <source>Verify its owner</source>
        <translation>Leitung prüfen</translation>
    </message>
    <message>
        <source>Colleagues</source>
        <translation>Mitglieder des Teams</translation>
    </message>
    <message>
        <source>Make owner</source>
        <translation>Übergeben</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Entfernen</translation>
    </message>
    <message>
        <source>Invite people</source>
        <translation>Einladen</translation>
    </message>
    <message>
        <source>Hand the team over</source>
        <translation>Team übergeben</translation>
    </message>
    <message>
        <source>%1 will own the team, and alone appoint its admins. You stay an admin, and cannot take it back.</source>
        <translation>%1 leitet dann das Team und ernennt allein seine Admins. Du bleibst Admin und kannst das nicht zurücknehmen.</translation>
    </message>
    <message>
        <source>Hand over</source>
        <translation>Übergeben</translation>
    </message>
    <message>
        <source>Remove from the team</source>
        <translation>Aus dem Team entfernen</translation>
    </message>
    <message>
        <source>Name your team. You will own it, and whoever you invite can write to every colleague at once.</source>
        <translation>Gib deinem Team einen Namen. Du leitest es, und wen du einlädst, kann sofort allen im Team schreiben.</translation>
    </message>
    <message>
        <source>You are a guest here. An admin of the team can vouch for you.</source>
        <translation>Du bist hier Gast. Ein Admin des Teams kann für dich bürgen.</translation>
    </message>
    <message>
        <source>Dismiss as admin</source>
        <translation>Als Admin absetzen</translation>
    </message>
    <message>
        <source>Make admin</source>
        <translation>Zum Admin machen</translation>
    </message>
    <message>
        <source>%1 · devices: %2</source>
        <translation>%1 · Geräte: %2</translation>
    </message>
    <message>
        <source>Lost everything…</source>
        <translation>Alles verloren…</translation>
    </message>
    <message>
        <source>Nominate as owner…</source>
        <translation>Als Eigentümer vorschlagen…</translation>
    </message>
    <message>
        <source>Their new link</source>
        <translation>Der neue Link</translation>
    </message>
    <message>
        <source>Let them start anew</source>
        <translation>Neu anfangen lassen</translation>
    </message>
    <message>
        <source>Only if %1 has lost every device and the recovery link. Their account is taken off the server, and you get a link by which they take their name again. Everyone sees a changed key.</source>
        <translation>Nur wenn %1 alle Geräte und den Wiederherstellungslink verloren hat. Das Konto wird vom Server genommen, und du bekommst einen Link, mit dem die Person ihren Namen wieder annimmt. Alle sehen einen geänderten Schlüssel.</translation>
    </message>
    <message>
        <source>Make the link</source>
        <translation>Link erstellen</translation>
    </message>
    <message>
        <source>Replace a lost owner</source>
        <translation>Verlorenen Eigentümer ersetzen</translation>
    </message>
    <message>
        <source>%1 will own the team 14 days after most admins have nominated them, unless the owner comes online.</source>
        <translation>Das Team gehört %1 14 Tage nach dem Vorschlag durch die Mehrheit der Admins, wenn der Eigentümer nicht online kommt.</translation>
    </message>
    <message>
        <source>Nominate</source>
        <translation>Vorschlagen</translation>
    </message>
    <message>
        <source>%1 · nominates %2</source>
        <translation>%1 · schlägt %2 vor</translation>
    </message>
</context>
<context>
    <name>sotto::gui::ThreadPane</name>
    <message>
        <source>Follow</source>
        <translation>Folgen</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>Thread</translation>
    </message>
    <message>
        <source>Close the thread (Esc)</source>
        <translation>Thread schließen (Esc)</translation>
    </message>
</context>
<context>
    <name>sotto::gui::TimelineInput</name>
    <message>
        <source>%1, %2</source>
        <translation>%1, %2</translation>
    </message>
    <message>
        <source>Copy text</source>
        <translation>Text kopieren</translation>
    </message>
    <message>
        <source>Copy selected text</source>
        <translation>Markierten Text kopieren</translation>
    </message>
    <message>
        <source>Open %1</source>
        <translation>%1 öffnen</translation>
    </message>
    <message>
        <source>Copy link</source>
        <translation>Link kopieren</translation>
    </message>
    <message>
        <source>Open this link?</source>
        <translation>Diesen Link öffnen?</translation>
    </message>
    <message>
        <source>It leads to %1:

%2</source>
        <translation>Er führt zu %1:

%2</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Öffnen</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>Kopiert</translation>
    </message>
    <message>
        <source>Copy the code</source>
        <translation>Code kopieren</translation>
    </message>
</context>
<context>
    <name>sotto::gui::TimelineView</name>
    <message>
        <source>Messages</source>
        <translation>Nachrichten</translation>
    </message>
</context>
<context>
    <name>sotto::gui::TransferRow</name>
    <message>
        <source>Resume</source>
        <translation>Fortsetzen</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Ausblenden</translation>
    </message>
    <message>
        <source>Saved as %1</source>
        <translation>Gespeichert als %1</translation>
    </message>
    <message>
        <source>Waiting…</source>
        <translation>Warten…</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>Angehalten</translation>
    </message>
    <message>
        <source>Sending: %1 of %2</source>
        <translation>Senden: %1 von %2</translation>
    </message>
    <message>
        <source>Saving: %1 of %2</source>
        <translation>Speichern: %1 von %2</translation>
    </message>
    <message>
        <source>Open folder</source>
        <translation>Ordner öffnen</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Tray</name>
    <message>
        <source>Open Sotto</source>
        <translation>Sotto öffnen</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Beenden</translation>
    </message>
    <message numerus="yes">
        <source>Sotto: %n unread</source>
        <translation>
            <numerusform>Sotto: %n ungelesene</numerusform>
            <numerusform>Sotto: %n ungelesene</numerusform>
        </translation>
    </message>
    <message>
        <source>Sotto</source>
        <translation>Sotto</translation>
    </message>
    <message>
        <source>Sotto is locked and receives nothing</source>
        <translation>Sotto ist gesperrt und empfängt nichts</translation>
    </message>
</context>
<context>
    <name>sotto::gui::Typists</name>
    <message>
        <source>typing…</source>
        <translation>tippt…</translation>
    </message>
    <message>
        <source>%1 is typing…</source>
        <translation>%1 tippt…</translation>
    </message>
    <message>
        <source>several people are typing…</source>
        <translation>mehrere Personen tippen…</translation>
    </message>
</context>
<context>
    <name>sotto::gui::UnlockScreen</name>
    <message>
        <source>Sotto is locked</source>
        <translation>Sotto ist gesperrt</translation>
    </message>
    <message>
        <source>New messages wait on the server until you unlock.</source>
        <translation>Neue Nachrichten warten auf dem Server, bis du entsperrst.</translation>
    </message>
    <message>
        <source>Passphrase</source>
        <translation>Passphrase</translation>
    </message>
    <message>
        <source>Unlock with the keychain</source>
        <translation>Mit dem Schlüsselbund entsperren</translation>
    </message>
    <message>
        <source>Type the passphrase that you chose when you joined.</source>
        <translation>Gib die Passphrase ein, die du beim Beitritt gewählt hast.</translation>
    </message>
    <message>
        <source>The keychain did not unlock Sotto. Type your passphrase.</source>
        <translation>Der Schlüsselbund hat Sotto nicht entsperrt. Gib deine Passphrase ein.</translation>
    </message>
    <message>
        <source>Unlocking…</source>
        <translation>Wird entsperrt…</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>Entsperren</translation>
    </message>
</context>
<context>
    <name>sotto::gui::VideoStage</name>
    <message>
        <source>You</source>
        <translation>Du</translation>
    </message>
</context>
<context>
    <name>sotto::gui::VideoTile</name>
    <message>
        <source>Screen of %1</source>
        <translation>Bildschirm von %1</translation>
    </message>
    <message>
        <source>This video cannot be shown</source>
        <translation>Dieses Video kann nicht gezeigt werden</translation>
    </message>
    <message>
        <source>Waiting for the picture…</source>
        <translation>Warte auf das Bild …</translation>
    </message>
    <message>
        <source>Camera off</source>
        <translation>Kamera aus</translation>
    </message>
</context>
</TS>
