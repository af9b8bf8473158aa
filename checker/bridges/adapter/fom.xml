<?xml version="1.0" encoding="UTF-8"?>
<!-- The adapter's FOM. There is a class of interaction for each set of receivers,
     so that one message can go to any of them while subscriptions never change. -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>warpcheck</name>
    <type>FOM</type>
    <version>1</version>
    <securityClassification>Unclassified</securityClassification>
    <description>Messages among the federates A to E</description>
  </modelIdentification>
  <objects>
    <objectClass><name>HLAobjectRoot</name></objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Message</name><sharing>Neither</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
        <parameter><name>id</name><dataType>NA</dataType><semantics>The message's id, as JSON text</semantics></parameter>
        <interactionClass><name>To</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToA</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToB</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToAB</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToC</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToAC</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBC</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABC</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToAD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToCD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToACD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBCD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABCD</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToAE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToCE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToACE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBCE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABCE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToADE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToCDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToACDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToBCDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
        <interactionClass><name>ToABCDE</name><sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order></interactionClass>
      </interactionClass>
    </interactionClass>
  </interactions>
  <switches>
    <autoProvide isEnabled="false"/>
    <conveyRegionDesignatorSets isEnabled="false"/>
    <conveyProducingFederate isEnabled="false"/>
    <attributeScopeAdvisory isEnabled="false"/>
    <attributeRelevanceAdvisory isEnabled="false"/>
    <objectClassRelevanceAdvisory isEnabled="false"/>
    <interactionRelevanceAdvisory isEnabled="false"/>
    <serviceReporting isEnabled="false"/>
    <exceptionReporting isEnabled="false"/>
    <delaySubscriptionEvaluation isEnabled="false"/>
    <automaticResignAction resignAction="NoAction"/>
  </switches>
</objectModel>
