@echo off
"%~dp0himada.cmd" adapt-log %*
