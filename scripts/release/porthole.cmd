@echo off
rem Runs Porthole on the Java runtime and the SQLite that came with it.
setlocal DisableDelayedExpansion
for %%R in ("%~dp0..") do set "root=%%~fR"
"%root%\runtime\bin\java.exe" "@%root%\lib\jvm.options" "-XX:AOTCache=%root%\lib\porthole.aot" "-Dporthole.bundled.sqlite=%root%\lib\sqlite3.dll" "-Dporthole.launcher=%~f0" -jar "%root%\lib\porthole.jar" %*
exit /b %errorlevel%
