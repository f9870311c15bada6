package dev.atlatl.spark.advisor.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.JsonProtocol;

/** Hands a running application's events to a recorder, just as they would stand in its log. */
public class LiveEvents extends SparkListener {
  private final Recorder recorder;

  public LiveEvents(Recorder recorder) {
    this.recorder = recorder;
  }

  protected final Recorder recorder() {
    return recorder;
  }

  @Override
  public final void onStageSubmitted(SparkListenerStageSubmitted event) {
    forward(event.getClass().getSimpleName(), event);
  }

  @Override
  public final void onTaskEnd(SparkListenerTaskEnd event) {
    forward(event.getClass().getSimpleName(), event);
  }

  @Override
  public final void onBlockUpdated(SparkListenerBlockUpdated event) {
    forward(event.getClass().getSimpleName(), event);
  }

  @Override
  public final void onOtherEvent(SparkListenerEvent event) {
    forward(event.getClass().getName(), event);
  }

  private void forward(String type, SparkListenerEvent event) {
    if (recorder.wants(type)) {
      byte[] json = JsonProtocol.sparkEventToJsonString(event).getBytes(UTF_8);
      recorder.accept(type, json, json.length);
    }
  }
}
