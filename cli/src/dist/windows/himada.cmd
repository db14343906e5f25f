@echo off
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"

set MAJOR=0
for /f "tokens=2,3 delims=.@-" %%a in ('call "%JAVA%" --list-modules 2^>nul') do if "%%a"=="base" set "MAJOR=%%b"
if %MAJOR% LSS 21 (
  echo himada: Java 21 or later is needed. Install one ^(https://adoptium.net^), and point JAVA_HOME at it. 1>&2
  exit /b 1
)

"%JAVA%" --add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=75 -Djdk.console=java.base %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.himada.cli.Himada %*
exit /b %ERRORLEVEL%
