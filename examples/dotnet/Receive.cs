// Prints the messages of a queue or topic, one a line, and accepts each only after it has been printed.
//
//   dotnet run --project examples/dotnet -- [URL [ADDRESS [COUNT]]]

using System.Text;
using Amqp;

const int Prefetch = 100;

string url = args.Length > 0 ? args[0] : "amqp://127.0.0.1:5672";
string address = args.Length > 1 ? args[1] : "queue://telemetry";
long count = args.Length > 2 ? long.Parse(args[2]) : long.MaxValue;

Connection connection = await Connection.Factory.CreateAsync(new Address(url));
var receiver = new ReceiverLink(new Session(connection), "receive", address);
receiver.SetCredit(Prefetch);

for (long printed = 0; printed < count;)
{
    // Null means that the client's own timeout passed, or that the link has closed.
    Message? message = await receiver.ReceiveAsync();
    if (message != null)
    {
        // Text arrives as a string, and bytes (all that MQTT 3.1.1 sends) as a byte array.
        object? body = message.Body is byte[] bytes ? Encoding.UTF8.GetString(bytes) : message.Body;
        Console.WriteLine($"{message.ApplicationProperties?["dragoman_source"] ?? address} {body}");
        receiver.Accept(message);
        printed++;
    }
    else if (receiver.IsClosed)
    {
        Console.Error.WriteLine($"The link closed: {receiver.Error}");
        return 1;
    }
}

// The broker answers a close only once the acceptances before it are on disk.
await connection.CloseAsync();
return 0;
