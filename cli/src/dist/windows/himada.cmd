@echo off
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"

"%JAVA%" --list-modules 2>nul | findstr /r /c:"^java.base@2[5-9]" /c:"^java.base@[3-9][0-9]" >nul
if errorlevel 1 (
  echo himada: Java 25 or later is needed. Install one ^(https://adoptium.net^), and point JAVA_HOME at it. 1>&2
  exit /b 1
)

"%JAVA%" --add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=75 %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.himada.cli.Himada %*
exit /b %ERRORLEVEL%
