import javax.jms.Connection;
import javax.jms.JMSException;
import javax.jms.Queue;
import javax.jms.Session;
import javax.jms.TextMessage;
import org.apache.activemq.ActiveMQConnectionFactory;

/** An application of ActiveMQ 5.x, on the javax API. Arguments: the broker's URL and an unused name. */
public final class JavaxClient {
    public static void main(String[] arguments) throws JMSException {
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(arguments[0]);
        try (Connection connection = factory.createConnection();
                Connection rival = factory.createConnection()) {
            connection.setClientID(arguments[1]);
            connection.start();
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            Queue queue = session.createQueue(arguments[1]);
            session.createProducer(queue).send(session.createTextMessage("hello"));
            System.out.println(((TextMessage) session.createConsumer(queue).receive()).getText());
            try {
                rival.setClientID(arguments[1]);
            } catch (JMSException refused) {
                System.out.println(refused.getClass().getName());
            }
            try {
                session.unsubscribe("unknown");
            } catch (JMSException refused) {
                System.out.println(refused.getClass().getName());
            }
        }
    }
}
