; Installs for the current user alone. scripts/build-windows runs it from the repository's root.
; Profiles are in $LOCALAPPDATA\sotto, which nothing here touches.

Unicode true
Target amd64-unicode
Name "Sotto"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\Sotto"
BrandingText "Sotto ${VERSION}"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sotto"
!define LINK_KEY "Software\Classes\sotto"
!define LOGIN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define MUI_ICON "resources/windows/sotto.ico"
!define MUI_UNICON "resources/windows/sotto.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\sotto.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(ProfileStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE German

LangString StillRunning ${LANG_ENGLISH} "Sotto is still running. Quit it from its icon in the tray, then try again."
LangString StillRunning ${LANG_GERMAN} "Sotto läuft noch. Beende es über sein Symbol im Infobereich und versuche es erneut."
LangString ProfileStays ${LANG_ENGLISH} "This removes the program. Your profile, with your messages, stays in $LOCALAPPDATA\sotto."
LangString ProfileStays ${LANG_GERMAN} "Das Programm wird entfernt. Dein Profil mit deinen Nachrichten bleibt in $LOCALAPPDATA\sotto."

; All the programs load this library, and Windows lets nobody write to one that is loaded.
!macro WaitUntilQuit
    ${DoWhile} ${FileExists} "$INSTDIR\Qt6Core.dll"
        ClearErrors
        FileOpen $0 "$INSTDIR\Qt6Core.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

Section
    !insertmacro WaitUntilQuit
    ; The older version knows which files were its own.
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
        ExecWait '"$INSTDIR\uninstall.exe" /S /UPGRADE _?=$INSTDIR'
    ${EndIf}

    SetOutPath "$INSTDIR"
    File /r "build/windows/Sotto/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Sotto.lnk" "$INSTDIR\sotto.exe"

    WriteRegStr HKCU "${LINK_KEY}" "" "URL:Sotto"
    WriteRegStr HKCU "${LINK_KEY}" "URL Protocol" ""
    WriteRegStr HKCU "${LINK_KEY}\DefaultIcon" "" "$INSTDIR\sotto.exe,0"
    ; After --, no link can pass for an option.
    WriteRegStr HKCU "${LINK_KEY}\shell\open\command" "" '"$INSTDIR\sotto.exe" -- "%1"'

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Sotto"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\sotto.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Function un.StopStartingAtLogin
    StrCpy $0 0
    ${Do}
        EnumRegValue $1 HKCU "${LOGIN_KEY}" $0
        StrCpy $2 $1 6
        ${If} $2 == "Sotto-"
            DeleteRegValue HKCU "${LOGIN_KEY}" $1
        ${Else}
            IntOp $0 $0 + 1
        ${EndIf}
    ${LoopUntil} $1 == ""
FunctionEnd

Section Uninstall
    !insertmacro WaitUntilQuit
    !include "build/windows/removals.nsh"

    ; An upgrade keeps the Start menu's entry, which may be pinned, and the user's choices.
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 /UPGRADE $1
    ${If} ${Errors}
        Call un.StopStartingAtLogin
        Delete "$SMPROGRAMS\Sotto.lnk"
        DeleteRegKey HKCU "${LINK_KEY}"
        DeleteRegKey HKCU "${UNINSTALL_KEY}"
        Delete "$INSTDIR\uninstall.exe"
        RMDir "$INSTDIR"
    ${EndIf}
SectionEnd
