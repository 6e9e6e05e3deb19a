@echo off
rem Starts Dragoman's command line on Windows. In a checkout, run "mvn package" first. Try: bin\dragoman --help
rem
rem   JAVA_HOME   the Java to use, 17 or later; by default the java on the PATH
rem   JAVA_OPTS   more options for the JVM, such as -Xmx1g
rem
rem There is no block in parentheses, because one in a path such as "Program Files (x86)" would end it.
setlocal DisableDelayedExpansion

for %%F in ("%~dp0..") do set "DRAGOMAN_HOME=%%~fF"
set "DRAGOMAN_JAR=%DRAGOMAN_HOME%\lib\dragoman-server.jar"
set "DRAGOMAN_CLASSES=%DRAGOMAN_HOME%\lib\*"
if not exist "%DRAGOMAN_HOME%\pom.xml" goto find_java
set "DRAGOMAN_JAR=%DRAGOMAN_HOME%\server\target\dragoman-server.jar"
set "DRAGOMAN_CLASSES=%DRAGOMAN_JAR%;%DRAGOMAN_HOME%\server\target\lib\*"

:find_java
if not exist "%DRAGOMAN_JAR%" goto no_jar
if defined JAVA_HOME goto use_java_home
set "DRAGOMAN_JAVA=java.exe"
for %%F in (java.exe) do if not "%%~$PATH:F"=="" set "DRAGOMAN_JAVA=%%~$PATH:F"
if "%DRAGOMAN_JAVA%"=="java.exe" goto no_java
goto run

:use_java_home
set "DRAGOMAN_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not exist "%DRAGOMAN_JAVA%" goto no_java

:run
"%DRAGOMAN_JAVA%" -XX:+ExitOnOutOfMemoryError --enable-native-access=ALL-UNNAMED ^
  --add-opens=java.base/java.lang=ALL-UNNAMED ^
  -Dio.netty.leakDetection.level=disabled -Dsun.misc.unsafe.memory.access=allow ^
  "-Ddragoman.home=%DRAGOMAN_HOME%" %JAVA_OPTS% -cp "%DRAGOMAN_CLASSES%" io.dragoman.server.cli.Main %*
exit /b %ERRORLEVEL%

:no_jar
echo dragoman: "%DRAGOMAN_JAR%" is missing. Unpack the distribution again, or in a checkout run: mvn package 1>&2
exit /b 1

:no_java
echo dragoman: cannot find "%DRAGOMAN_JAVA%". Install Java 17 or later, or set JAVA_HOME to it. 1>&2
exit /b 1
