<?xml version="1.0" encoding="ISO-8859-1"?>
<!-- Calls, speaks, checks where the REFER points, reports success and waits for the BYE. -->
<scenario name="spoken transfer">
  <label id="dial"/>
  <send retrans="500">
    <![CDATA[
      INVITE sip:attendant@[remote_ip]:[remote_port] SIP/2.0
      Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
      From: <sip:caller[call_number]@[local_ip]>;tag=[call_number]
      To: <sip:attendant@[remote_ip]>
      Call-ID: [call_id]
      CSeq: [cseq] INVITE
      Contact: <sip:caller@[local_ip]:[local_port];transport=[transport]>
      Max-Forwards: 70
      Content-Type: application/sdp
      Content-Length: [len]

      v=0
      o=- 1 1 IN IP4 [local_ip]
      s=-
      c=IN IP4 [media_ip]
      t=0 0
      m=audio [rtpstream_audio_port] RTP/AVP 0
    ]]>
  </send>
  <recv response="100" optional="true"/>
  <recv response="503" optional="true" next="refused"/>
  <recv response="200" rrs="true" timeout="30000"/>
  <send>
    <![CDATA[
      ACK [next_url] SIP/2.0
      Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
      From: <sip:caller[call_number]@[local_ip]>;tag=[call_number]
      To: <sip:attendant@[remote_ip]>[peer_tag_param]
      Call-ID: [call_id]
      CSeq: [cseq] ACK
      Max-Forwards: 70
      Content-Length: 0
    ]]>
  </send>
  <nop>
    <action><exec rtp_stream="speech.ulaw,1,0"/></action>
  </nop>
  <recv request="REFER" timeout="60000">
    <action>
      <ereg regexp="sip:2001@" search_in="hdr" header="Refer-To:" check_it="true" assign_to="target"/>
      <ereg regexp=".*" search_in="hdr" header="From:" assign_to="attendant"/>
    </action>
  </recv>
  <send>
    <![CDATA[
      SIP/2.0 202 Accepted
      [last_Via:]
      [last_From:]
      [last_To:]
      [last_Call-ID:]
      [last_CSeq:]
      Content-Length: 0
    ]]>
  </send>
  <send retrans="500">
    <![CDATA[
      NOTIFY [next_url] SIP/2.0
      Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
      From: <sip:caller[call_number]@[local_ip]>;tag=[call_number]
      To: [$attendant]
      Call-ID: [call_id]
      CSeq: [cseq] NOTIFY
      Max-Forwards: 70
      Event: refer
      Subscription-State: terminated;reason=noresource
      Content-Type: message/sipfrag
      Content-Length: [len]

      SIP/2.0 200 OK
    ]]>
  </send>
  <!-- If this is lost, the BYE shows that the NOTIFY arrived. -->
  <recv response="200" optional="true"/>
  <recv request="BYE" timeout="60000"/>
  <send next="end">
    <![CDATA[
      SIP/2.0 200 OK
      [last_Via:]
      [last_From:]
      [last_To:]
      [last_Call-ID:]
      [last_CSeq:]
      Content-Length: 0
    ]]>
  </send>

  <!-- On a busy machine the attendant turns calls away. Such a caller tries again. -->
  <label id="refused"/>
  <send>
    <![CDATA[
      ACK sip:attendant@[remote_ip]:[remote_port] SIP/2.0
      [last_Via:]
      [last_From:]
      [last_To:]
      Call-ID: [call_id]
      CSeq: [cseq] ACK
      Max-Forwards: 70
      Content-Length: 0
    ]]>
  </send>
  <pause milliseconds="4000" next="dial"/>
  <label id="end"/>
  <Reference variables="target"/>
</scenario>
