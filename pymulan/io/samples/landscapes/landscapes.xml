<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="desert"/>
  <label name="forest"/>
  <label name="lake"/>
  <label name="mountain"/>
</labels>
