on run argv
	set appID to item 1 of argv
	set promptText to item 2 of argv
	if not (application id appID is running) then error "the app is not running"
	set savedClipboard to ""
	try
		set savedClipboard to the clipboard as record
	end try
	try
		tell application id appID to activate
		delay 0.5
		requireComposer(appID)
		set the clipboard to promptText
		tell application "System Events" to keystroke "v" using command down
		delay 0.5
		requireFront(appID)
		tell application "System Events" to key code 36
		delay 0.2
	on error problem
		set the clipboard to savedClipboard
		error problem
	end try
	set the clipboard to savedClipboard
end run

on requireFront(appID)
	tell application "System Events" to set frontID to bundle identifier of first application process whose frontmost is true
	if frontID is not appID then error "another app took the focus"
end requireFront

-- An empty text box is neither a person's draft nor a source file.
on requireComposer(appID)
	requireFront(appID)
	tell application "System Events"
		set frontApp to first application process whose frontmost is true
		try
			set value of attribute "AXManualAccessibility" of frontApp to true
		end try
		set focusedBox to value of attribute "AXFocusedUIElement" of frontApp
		if role of focusedBox is not in {"AXTextArea", "AXTextField"} then error "no text box has the focus"
		if (value of focusedBox) is not in {missing value, "", linefeed} then error "the text box is not empty"
	end tell
end requireComposer
