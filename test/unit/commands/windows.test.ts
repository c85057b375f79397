import { describe } from "vitest";
import { checkEffects } from "./summary.ts";

describe("cmd, told from sh by its text", () => {
  checkEffects(String.raw`
    net stop salt-minion && net start "salt-minion" => stop salt-minion, start salt-minion
    cmd /c "sc stop salt-minion & timeout /t 5 & sc.exe start salt-minion" => stop salt-minion, start salt-minion
    sc config salt-minion start= disabled => disable salt-minion
    start /b cmd /c "ping -n 11 127.0.0.1 >nul & net stop salt-minion" => stop salt-minion child +10
    start "" "C:\My Files\Salt-Minion-3008.4-Py3-AMD64-Setup.exe" /S => upgrade salt-minion child
    start "Upgrade" /wait C:\s\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S => upgrade salt-minion
    cmd /c ""C:\My Files\Salt-Minion-¿-Setup.exe" /S" => upgrade salt-minion
    %TEMP%\Salt-Minion-Setup.exe /S => upgrade salt-minion
    msiexec.exe /qn /norestart /i C:\s\puppet-agent-8.10.0-x64.msi => upgrade puppet-agent
    msiexec /x C:\s\Salt-Minion-3008.4-Py3-AMD64.msi => remove salt-minion
    C:\salt\uninst.exe /S => remove salt-minion
    choco upgrade saltminion -y => upgrade salt-minion
    choco install salt-minion --version 3008.4 => upgrade salt-minion
    taskkill /F /IM salt-minion.exe => kill salt-minion
    C:\salt\salt-call.bat --local service.restart salt-minion => restart salt-minion task +2
    shutdown /r /t 0 => reboot host
    shutdown /r /t 180 => reboot host shutdown +180
    shutdown -r -f -t 10 => reboot host shutdown +10
    shutdown.exe /r => reboot host shutdown +30
    @echo off⏎set S=salt-minion⏎if exist C:\x (⏎  net stop %S%⏎) else (⏎  net start %S%⏎) => stop salt-minion, start salt-minion
    @echo off⏎for %%s in (spooler salt-minion) do net stop %%s => stop salt-minion
    @echo off⏎if "%1"=="now" net stop salt-minion => stop salt-minion
    @echo off⏎rem net stop salt-minion⏎:: net stop salt-minion⏎echo net stop salt-minion ^& shutdown /r => none
    sc query salt-minion & sc \\other stop salt-minion & shutdown /a & shutdown /r /m \\other => none
    bash -c "curl -o s.exe https://example.com/Salt-Minion-3004.2-Setup.exe && ./s.exe /S" => upgrade salt-minion`);
});

describe("tasks", () => {
  checkEffects(String.raw`
    schtasks /create /tn a /ru SYSTEM /sc once /st 23:30 /tr "net stop salt-minion" => stop salt-minion task clock
    schtasks /Create /TN a /SC ONSTART /TR "cmd /c net stop salt-minion & net start salt-minion" => stop salt-minion task clock no-account, start salt-minion task clock no-account
    schtasks /create /tn a /ru SYSTEM /sc once /st 00:00 /tr "\"C:\a b\Salt-Minion-Setup.exe\" /S" && schtasks /run /tn A => upgrade salt-minion task
    schtasks /create /tn a /ru SYSTEM /sc daily /tr "net stop salt-minion" & schtasks /run /tn a => stop salt-minion task
    schtasks /create /tn a /ru SYSTEM /sc daily /tr "net stop salt-minion" & schtasks /run /i /tn a => stop salt-minion task
    schtasks /create /tn a /ru SYSTEM /sc daily /st 03:15 /tr "net stop salt-minion" => none
    schtasks /create /s other /tn a /sc once /st 03:15 /tr "net stop salt-minion" => none
    schtasks /create /tn a /ru SYSTEM /sc once /tr "net start salt-minion" /st (Get-Date).AddMinutes(2).ToString("HH:mm") => start salt-minion task +120
    at (Get-Date).AddMinutes(2).ToString("HH:mm") cmd /c "net start salt-minion" => start salt-minion at +120
    at 23:00 cmd /c "net start salt-minion" => start salt-minion at clock
    $a = New-ScheduledTaskAction -Execute powershell.exe -Argument '-c "Restart-Service salt-minion"'⏎$t = New-ScheduledTaskTrigger -Once -At (Get-Date).AddSeconds(30)⏎Register-ScheduledTask -TaskName a -Action $a -Trigger $t -User SYSTEM => restart salt-minion task +30
    Register-ScheduledTask a -Action (New-ScheduledTaskAction net 'stop salt-minion') | Start-ScheduledTask => stop salt-minion task
    Register-ScheduledTask a -Action (New-ScheduledTaskAction net 'stop salt-minion') -Trigger (New-ScheduledTaskTrigger -Daily -At 3am) => none`);
});

describe("PowerShell", () => {
  checkEffects(String.raw`
    Restart-Service -Name salt-minion -Force => restart salt-minion
    Stop-Service spooler, 'salt-minion' -ea SilentlyContinue => stop salt-minion
    Get-Service salt-minion | Restart-Service => restart salt-minion
    (Get-Service salt-minion).Stop() => stop salt-minion
    Get-Process salt-minion | Stop-Process -Force => kill salt-minion
    Restart-Computer -Force => reboot host
    powershell -NoProfile -ExecutionPolicy Bypass -Command "Start-Sleep 5; Restart-Service salt-minion" => restart salt-minion
    powershell.exe -enc UgBlAHMAdABhAHIAdAAtAEMAbwBtAHAAdQB0AGUAcgA= => reboot host
    Start-Process powershell -ArgumentList '-c', 'Start-Sleep -s 9; Restart-Service salt-minion' => restart salt-minion child +9
    Start-Process -FilePath 'C:\s\Salt-Minion-3008.4-Py3-AMD64-Setup.exe' -ArgumentList '/S' -Wait => upgrade salt-minion
    $p = @{ FilePath = 'msiexec'; ArgumentList = '/i', 'C:\salt.msi'; Wait = $true }⏎Start-Process @p => upgrade salt-minion
    $f = "$env:TEMP\s.exe"; Invoke-WebRequest -Uri https://example.com/Salt-Minion-Setup.exe -OutFile $f; & $f /S => upgrade salt-minion
    (New-Object Net.WebClient).DownloadFile('https://example.com/Salt-Minion-Setup.exe', 'C:\s.exe'); C:\s.exe /S => upgrade salt-minion
    Invoke-Expression (Invoke-RestMethod https://example.com/bootstrap-salt.ps1) => upgrade salt-minion
    Start-Job { Start-Sleep 5; Restart-Service salt-minion } => restart salt-minion child +5
    function Bounce($Name) { Restart-Service $Name }⏎Bounce -Name salt-minion; Bounce spooler => restart salt-minion
    if ((Get-Service x).Status -eq 'Running') { Stop-Service salt-minion }⏎else { Start-Service salt-minion } => stop salt-minion, start salt-minion
    try { Stop-Service salt-minion } catch { exit 1 } finally { Start-Service salt-minion } => stop salt-minion, start salt-minion
    foreach ($s in @('spooler', 'salt-minion')) { Restart-Service $s } => restart salt-minion
    Write-Host "Restart-Service salt-minion" # Restart-Computer⏎<# Restart-Computer #> => none
    Restart-Service salt-minion -WhatIf; Restart-Computer web1; Invoke-Command -ComputerName a { Restart-Computer } => none`);
});
